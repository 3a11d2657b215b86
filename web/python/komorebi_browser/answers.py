"""Running a Python answer where there is no child process.

It gets the same plain data as in one, and gives the same reply. Nothing guards the kernel from it,
but here the answer and the kernel are both the reader's own.
"""

import builtins
import contextlib
import io
import json
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import FrameType
from typing import IO, Any

import pyodide_js
from pyodide.code import run_js

from komorebi.course._checking import python_child as child

# Python is up to three times slower here.
_SECONDS = 3 * child.CPU_SECONDS
_MOST_PRINTED = 2**14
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


class _FirstText(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(_MOST_PRINTED - self.tell(), 0)])
        return len(text)


def run_in_this_process(
    request: Mapping[str, Any],
    reply: IO[bytes],
    printed: IO[bytes],
    folder: Path,
    seconds: float,
    serve: Callable[[bytes], bytes] | None = None,
) -> int:
    """As `python_process.run_child`. The result is the code that a child would have ended with."""
    reply.write(child.STARTED)
    limit, said, shown = _TimeLimit(), _FirstText(), sys.stdout

    def served(call: bytes) -> bytes:
        assert serve
        with limit.paused(), contextlib.redirect_stdout(shown):
            return serve(call)

    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(said),
        contextlib.redirect_stderr(said),
        _no_input(),
        contextlib.suppress(_TooSlow),
        limit,
    ):
        outcome = child.run(**json.loads(json.dumps(request)), serve=serve and served)
    printed.write(said.getvalue().encode(errors="replace"))
    if limit.seconds_left <= 0:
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


class _TimeLimit:
    """Once it has passed, the answer is interrupted again and again, for it may catch anything."""

    def __init__(self) -> None:
        self.seconds_left: float = _SECONDS

    def __enter__(self) -> None:
        self._started = time.monotonic()
        signal.signal(signal.SIGXCPU, _interrupt)
        pyodide_js.setInterruptBuffer(_ALARM(self.seconds_left * 1000, int(signal.SIGXCPU)))

    def __exit__(self, *_: object) -> None:
        pyodide_js.setInterruptBuffer(None)
        self.seconds_left -= time.monotonic() - self._started

    @contextlib.contextmanager
    def paused(self) -> Iterator[None]:
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()


def _interrupt(number: int, frame: FrameType | None) -> None:
    if any(one.f_code is child.run.__code__ for one, _ in traceback.walk_stack(frame)):
        raise _TooSlow
