"""The child process that holds the card: starting it, asking it, and outliving it."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from komorebi._attached.installation import ttnn_python
from komorebi._attached.ttnn_child.wire import Wire
from komorebi._errors import CardLost, KomorebiError, StartError

ANSWER_SECONDS = 15.0
_CLOSE_SECONDS = 10.0
# Last on the path, so that our modules hide none of ttnn's.
_START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from ttnn_child.server import main; main(int(sys.argv[2]))"
)
_NOISE = re.compile(r"\s*(--- |backtrace:|info:|.*\| info +\||\[.*\] \[ ?\d+\] |$)")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Refusal(KomorebiError):
    """An exception in the child, which lives on."""

    kind: str


def gist(text: str, lines: int = 8) -> str:
    """The end of tt-metal's output, without its stack traces."""
    kept = [line[:300] for line in _COLOUR.sub("", text).splitlines() if not _NOISE.match(line)]
    return "".join(f"\n  {line}" for line in kept[-lines:])


class Child:
    def __init__(self, card: int, variables: Mapping[str, str]) -> None:
        self.card = card
        self.python = ttnn_python()
        self.lost: str | None = None
        self._lock = threading.RLock()
        self._requests = 0
        # ttnn writes files where it runs, and its logs to stdout.
        folder = Path(tempfile.mkdtemp(prefix="komorebi-ttnn-"))
        self._log = folder / "log"
        self._log_start = 0  # what lies before it has been dealt with
        ours, theirs = socket.socketpair()
        try:
            with theirs, self._log.open("wb") as log:
                self._process = subprocess.Popen(
                    [self.python, "-c", _START, str(Path(__file__).parent), str(theirs.fileno())],
                    cwd=folder,
                    env={**_environment(), **variables},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,  # Ctrl-C is for the notebook alone
                )
        except OSError as error:
            ours.close()
            shutil.rmtree(folder)
            raise StartError(f"{self.python} could not be started: {error.strerror}.") from None
        self.pid = self._process.pid
        self._wire = Wire(ours)
        self._end = weakref.finalize(self, _end, self._process, self._wire, folder, os.getpid())

    def ask(
        self,
        name: str,
        *arguments: object,
        seconds: float | None = None,
        meanwhile: Callable[[], None] = lambda: None,
    ) -> Any:
        seconds = seconds or ANSWER_SECONDS
        with self._lock:
            self._requests += 1
            self._send(self._requests, name, arguments)
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                try:
                    reply = self._wire.receive(0.1)
                except EOFError:
                    raise self._died() from None
                if reply is None:
                    if self._process.poll() is not None:
                        raise self._died()
                    meanwhile()
                elif reply[0] == self._requests:  # not an answer that Ctrl-C left unread
                    if reply[1] is not None or name == "open":
                        self._log_start = self._log.stat().st_size
                    if reply[1] is not None:
                        raise Refusal(reply[2], kind=reply[1])
                    return reply[2]
            raise self._lose(f"did not answer `{name}` within {seconds:g} s, and was ended")

    def tell(self, name: str, *arguments: object) -> None:
        """Does not wait."""
        with self._lock:
            self._send(None, name, arguments)

    def output(self) -> str:
        with self._log.open("rb") as log:
            log.seek(max(self._log_start, self._log.stat().st_size - 65536))
            return log.read().decode(errors="replace")

    def close(self, because: str = "The attached card has been closed.") -> None:
        self.lost = self.lost or because
        self._end()

    def kill(self) -> None:
        if self._end.alive:
            _kill(self._process)
        self.close()

    def _send(self, *request: object) -> None:
        if self.lost:
            raise CardLost(self.lost)
        try:
            self._wire.send(request)
        except EOFError:
            raise self._died() from None

    def _died(self) -> CardLost:
        try:
            code = self._process.wait(2)
        except subprocess.TimeoutExpired:
            return self._lose("closed its connection, and was ended")
        how = f"exit status {code}" if code >= 0 else signal.strsignal(-code)
        return self._lose(f"died ({how})")

    def _lose(self, what: str) -> CardLost:
        last = gist(self.output())
        self.lost = (
            f"The ttnn process that drives the attached card {what}. This session's tensors went "
            "with it: open a new km.Session(). If the card then does not open, or a right "
            "program hangs on it, reset it with `tt-smi -r`."
            f"{last and ' The process last wrote:'}{last}"
        )
        self.kill()
        return CardLost(self.lost, what=what, last=last)


def _environment() -> dict[str, str]:
    environment = {
        "TT_METAL_INSPECTOR": "0",
        "TT_METAL_INSPECTOR_RPC": "0",
        **os.environ,
        # Fast dispatch would keep cores and memory for itself, and a run is launched only once.
        "TT_METAL_SLOW_DISPATCH_MODE": "1",
        "TT_LOGGER_LEVEL": "info",  # only its log says that the card is busy
        "PYTHONUNBUFFERED": "1",
    }
    for name in ("TT_METAL_SIMULATOR", "TT_METAL_CACHE"):
        if environment.get(name):
            environment[name] = str(Path(environment[name]).absolute())
        else:
            environment.pop(name, None)
    environment.pop("TT_LOGGER_FILE", None)
    return environment


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """With the compilers that it may have started."""
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        with contextlib.suppress(subprocess.TimeoutExpired):  # stuck in the driver
            process.wait(_CLOSE_SECONDS)


def _end(process: "subprocess.Popen[bytes]", wire: Wire, folder: Path, owner: int) -> None:
    if os.getpid() != owner:  # a fork that is exiting
        return
    wire.close()
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_CLOSE_SECONDS)
    finally:
        _kill(process)
        shutil.rmtree(folder, ignore_errors=True)
