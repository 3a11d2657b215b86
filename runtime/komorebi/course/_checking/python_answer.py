"""Calling a Python answer in a child process. Only plain data comes back: we judge it here."""

import contextlib
import json
import signal
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from komorebi.course._checking import python_child as child
from komorebi.course._errors import AnswerFailed, MachineGaveOut

WALL_SECONDS = 20
_MOST_PRINTED_BYTES = 2**14
_TOO_SLOW = (
    f"The answer ran past its limit of {child.CPU_SECONDS} seconds of processor time. Check what "
    "ends each loop: a right answer needs far less time."
)


def _in_a_process(*arguments: Any) -> int | None:
    # Imported late: it needs processes, which not every Python has.
    from komorebi.course._checking.python_process import run_child

    return run_child(*arguments)


_run_child: Callable[..., int | None] = _in_a_process


def run_child_with(runner: Callable[..., int | None]) -> None:
    """For a Python without processes. `runner` stands in for `python_process.run_child`."""
    global _run_child
    _run_child = runner


def call_answer(
    answer: Path,
    function: str,
    calls: Iterable[Sequence[object]],
    wrapper: str = "",
    serve: Callable[[bytes], bytes] | None = None,
) -> list[Any]:
    """`wrapper` is source that defines `wrap`, which the child applies to the function first.

    `serve` replies to what the wrapper asks meanwhile. Then what the answer prints is shown too.
    """
    arguments = [child.encode(list(call)) for call in calls]
    source = answer.read_text("utf-8")
    request = {"file": answer.name, "source": source, "function": function, "calls": arguments}
    request["wrapper"] = wrapper
    # Files and not pipes, so that the child's limit on file size is a limit on its output.
    with tempfile.TemporaryFile() as reply, tempfile.TemporaryFile() as printed:
        code = _run_child(request, reply, printed, answer.parent, WALL_SECONDS, serve)
        reply.seek(0)
        data = reply.read(child.OUTPUT_BYTES)
        printed.seek(0)
        if not data:
            said = printed.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise MachineGaveOut(f"Python could not be started for the answer: {said or code}")
        if serve:
            print(end=printed.read(_MOST_PRINTED_BYTES).decode(errors="replace"))
    if code is None:
        raise AnswerFailed(f"The answer had not ended after {WALL_SECONDS} seconds.")
    if code in (-signal.SIGXCPU, 128 + signal.SIGXCPU):
        raise AnswerFailed(_TOO_SLOW)
    if len(data) == child.OUTPUT_BYTES:
        raise AnswerFailed(f"The results are over the limit of {child.OUTPUT_BYTES >> 20} MiB.")
    with contextlib.suppress(ValueError, TypeError, RecursionError, OverflowError, SyntaxError):
        match json.loads(data):
            case {"results": list(results)} if len(results) == len(arguments):
                return [child.decode(result) for result in results]
            case {"error": str(report)}:
                raise AnswerFailed(report[-4000:])
    raise AnswerFailed(f"The answer ended its process (code {code}) without handing back results.")


def simplified(value: Any) -> Any:
    """One form for equal results: every sequence as a list, and every whole number as an int."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return list(map(simplified, value))
    if isinstance(value, dict):
        return {key: simplified(item) for key, item in value.items()}
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return int(value) if is_whole else value
