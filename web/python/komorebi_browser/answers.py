"""Running a Python answer where there is no child process.

It gets the same plain data as in one, and gives the same reply. Nothing guards the kernel from it,
but here the answer and the kernel are both the reader's own.
"""

import builtins
import contextlib
import io
import json
import signal
import time
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import FrameType
from typing import IO, Any

import pyodide_js
from pyodide.code import run_js

from komorebi.course._checking import python_child as child

# Python is up to three times slower here.
_SECONDS = 3 * child.CPU_SECONDS
# Pyodide reads element 0 of an "interrupt buffer" now and then, and raises that signal.
_ALARM = run_js("""(milliseconds, signal) => {
  let next = performance.now() + milliseconds;
  return {
    get 0() {
      if (performance.now() < next) return 0;
      next = performance.now() + 1; // the handler must have time to run
      return signal;
    },
    set 0(_) {},
  };
}""")


class _TooSlow(BaseException):
    pass


class _Discarded(io.StringIO):
    def write(self, text: str) -> int:
        return len(text)


def run_in_this_process(
    request: Mapping[str, Any], reply: IO[bytes], printed: IO[bytes], folder: Path, seconds: float
) -> int:
    """As `python_process.run_child`. The result is the code that a child would have ended with."""
    reply.write(child.STARTED)
    started = time.monotonic()
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(_Discarded()),
        contextlib.redirect_stderr(_Discarded()),
        _no_input(),
        contextlib.suppress(_TooSlow),
        _time_limit(),
    ):
        outcome = child.run(**json.loads(json.dumps(request)))
    if time.monotonic() - started >= _SECONDS:
        return -signal.SIGXCPU
    reply.write(json.dumps(outcome).encode())
    return 0


@contextlib.contextmanager
def _no_input() -> Iterator[None]:
    def refuse(prompt: object = "") -> str:
        raise EOFError("EOF when reading a line")

    kept, builtins.input = builtins.input, refuse
    try:
        yield
    finally:
        builtins.input = kept


@contextlib.contextmanager
def _time_limit() -> Iterator[None]:
    """Once it has passed, the answer is interrupted again and again, for it may catch anything."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        if any(one.f_code is child.run.__code__ for one, _ in traceback.walk_stack(frame)):
            raise _TooSlow

    signal.signal(signal.SIGXCPU, interrupt)
    pyodide_js.setInterruptBuffer(_ALARM(_SECONDS * 1000, int(signal.SIGXCPU)))
    try:
        yield
    finally:
        pyodide_js.setInterruptBuffer(None)
