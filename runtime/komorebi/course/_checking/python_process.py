"""Starting the process of a Python answer, in the sandbox if there is one."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from komorebi.course._checking import python_child as child
from komorebi.course._checking import sandbox

_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
_running: set[int] = set()


def run_child(
    request: Mapping[str, object],
    reply: IO[bytes],
    printed: IO[bytes],
    folder: Path,
    seconds: float,
) -> int | None:
    """Its exit code, or None if it had to be ended after these `seconds`."""
    options = ["-c", Path(child.__file__).read_text("utf-8")]
    if sandbox.gives_up_root() and not sandbox.works():
        options.append(str(sandbox.NOBODY))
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
            _running.add(process.pid)
            process.communicate(json.dumps(request).encode(), seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            _running.discard(process.pid)
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    return process.returncode


def end_all() -> None:
    """From any thread. Each answer has a process group of its own, which nothing else would end."""
    for group in _running.copy():
        with contextlib.suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
