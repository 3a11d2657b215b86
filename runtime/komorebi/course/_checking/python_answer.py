"""Calling a Python answer in a child process. Only plain data comes back: we judge it here."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from komorebi.course._checking import python_child as child
from komorebi.course._checking import sandbox

WALL_SECONDS = 20
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
_TOO_SLOW = f"The answer ran past its limit of {child.CPU_SECONDS} seconds of processor time."


class AnswerFailed(Exception):
    pass


def call_answer(
    answer: Path, function: str, calls: Iterable[Sequence[object]], wrapper: str = ""
) -> list[Any]:
    """`wrapper` is source that defines `wrap`, which the child applies to the function first."""
    arguments = [child.encode(list(call)) for call in calls]
    source = answer.read_text("utf-8")
    request = {"file": answer.name, "source": source, "function": function, "calls": arguments}
    request["wrapper"] = wrapper
    # Files and not pipes, so that the child's limit on file size is a limit on its output.
    with tempfile.TemporaryFile() as reply, tempfile.TemporaryFile() as printed:
        code = _run_child(json.dumps(request).encode(), reply, printed, answer.parent)
        reply.seek(0)
        data = reply.read(child.OUTPUT_BYTES)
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


def _run_child(request: bytes, reply: IO[bytes], printed: IO[bytes], folder: Path) -> int:
    options = ["-c", Path(child.__file__).read_text("utf-8")]
    plain = contextlib.nullcontext(([sys.executable, "-P"], ()))
    with (
        sandbox.python() if sandbox.works() else plain as (python, descriptors),
        subprocess.Popen(
            [*python, *options],
            stdin=subprocess.PIPE,
            stdout=reply,
            stderr=printed,
            cwd=folder,
            env=_ENVIRONMENT,
            pass_fds=descriptors,
            start_new_session=True,
        ) as process,
    ):
        try:
            process.communicate(request, WALL_SECONDS)
        except subprocess.TimeoutExpired:
            raise AnswerFailed(f"The answer had not ended after {WALL_SECONDS} seconds.") from None
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode
