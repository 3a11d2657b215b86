"""Starting the process of a Python answer, in the sandbox if there is one."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import IO

from komorebi.course._checking import python_child as child
from komorebi.course._checking import sandbox
from komorebi.course._errors import AnswerFailed, MachineGaveOut

_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
_KILLS = (signal.SIGHUP, signal.SIGINT, signal.SIGKILL, signal.SIGTERM)
_LONGEST_REQUEST = 2**26
_running: set[int] = set()


def run_child(
    request: Mapping[str, object],
    reply: IO[bytes],
    printed: IO[bytes],
    folder: Path,
    seconds: float,
    serve: Callable[[bytes], bytes] | None = None,
) -> int | None:
    """Its exit code, or None if it was asleep after these `seconds`, and so was ended.

    `serve` replies to each of its requests. The time that this takes is not counted.
    """
    options = ["-c", Path(child.__file__).read_text("utf-8")]
    if sandbox.gives_up_root() and not sandbox.works():
        options.append(str(sandbox.NOBODY))
    plain = contextlib.nullcontext(([sys.executable, "-P"], ()))
    ours, theirs = socket.socketpair()
    with (
        ours,
        theirs,
        _holding({**request, "channel": serve and theirs.fileno()}) as given,
        sandbox.python() if sandbox.works() else plain as (python, descriptors),
        subprocess.Popen(
            [*python, *options],
            stdin=given,
            stdout=reply,
            stderr=printed,
            cwd=folder,
            env=_ENVIRONMENT,
            pass_fds=[*descriptors, theirs.fileno()],
            start_new_session=True,
        ) as process,
    ):
        try:
            _running.add(process.pid)
            theirs.close()
            process.wait(_served(ours, serve, seconds))
        except (subprocess.TimeoutExpired, TimeoutError):
            if _is_asleep(process.pid):
                return None
            raise MachineGaveOut(
                f"The answer had not ended after {seconds:g} s, in which it got less than "
                f"{child.CPU_SECONDS} s of processor time. Try again when the machine is idle."
            ) from None
        finally:
            _running.discard(process.pid)
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    for kill in _KILLS:
        if process.returncode in (-kill, 128 + kill):  # bubblewrap exits as a shell would
            raise MachineGaveOut(
                f"The answer was killed ({kill.name}). The machine may be short of memory."
            )
    return process.returncode


@contextlib.contextmanager
def _holding(request: Mapping[str, object]) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        file.write(json.dumps(request).encode())
        file.seek(0)
        yield file


def _served(
    channel: socket.socket, serve: Callable[[bytes], bytes] | None, seconds: float
) -> float:
    """The seconds that are left when the child has closed the channel, as it does by ending."""
    ends, request = time.monotonic() + seconds, bytearray()

    def in_time() -> socket.socket:
        if (left := ends - time.monotonic()) <= 0:
            raise TimeoutError
        channel.settimeout(left)
        return channel

    with contextlib.suppress(ConnectionError):
        while piece := in_time().recv(2**20):
            request += piece
            if len(request) > _LONGEST_REQUEST:
                raise AnswerFailed(f"A call has over {_LONGEST_REQUEST >> 20} MiB of arguments.")
            if serve and piece.endswith(b"\n"):
                started = time.monotonic()
                reply = serve(bytes(request))
                request.clear()
                ends += time.monotonic() - started
                in_time().sendall(reply + b"\n")
    return ends - time.monotonic()


def _is_asleep(session: int) -> bool:
    """Whether all its processes wait of their own accord, and none for a processor or a disk."""
    states = set()
    for file in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _parent, _group, its_session, *_ = file.read_bytes().rpartition(b")")[2].split()
            if int(its_session) == session:
                states.add(state)
    return states - {b"Z"} == {b"S"}


def end_all() -> None:
    """From any thread. Each answer has a process group of its own, which nothing else would end."""
    for group in _running.copy():
        with contextlib.suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
