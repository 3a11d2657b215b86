"""Running everything on a virtual card before the attached one sees it."""

import time
from collections.abc import Callable, Collection
from typing import Any

from komorebi._virtual.run import VirtualRun

LIMIT_SECONDS = 2.0
_SLICE_SECONDS = 0.02
# How the compiler's hints and the rules name what tt-metal has and the virtual card does not.
LACKING = "not on the virtual card"


def warning(reason: str) -> str:
    return (
        f"warning: this run goes on without a rehearsal, because {reason}. From here on nothing "
        "checks its kernels, and a mistake can hang the attached card."
    )


class Rehearsal:
    """A mirror of the run. Once it has fallen behind the card, it is `abandoned` for good."""

    def __init__(self, mirror: VirtualRun, log: Callable[[str], object]) -> None:
        self.mirror = mirror
        self.abandoned = False
        self.unfinished: set[int] = set()
        self._log = log
        self._spent = 0.0

    @property
    def failed(self) -> bool:
        return not self.abandoned and self.mirror.failure is not None

    def submit(self, *command: Any) -> None:
        if not self.abandoned:
            self.unfinished.add(self.mirror.submit(*command))

    def start_up(self) -> None:
        """What the kernels do before their first command."""
        while not self._run(lambda: False, waiting=False):
            pass

    def finish(self) -> bool:
        """A slice of what the kernels do until they return. True once there is no more."""
        self.mirror.stop()
        return self._run(lambda: False, waiting=True)

    def run_commands(self, awaited: Collection[int], every: bool) -> bool:
        """A slice of the commands. True once they have gone as far as they can.

        A standstill is a deadlock only if it keeps the host from what it awaits: else a command
        that is yet to come may end it.
        """
        if not self._run(lambda: not self.unfinished, waiting=False):
            return False

        def host_can_go_on() -> bool:
            stuck = self.unfinished.intersection(awaited)
            return not stuck if every else len(stuck) < len(awaited)

        return self._run(host_can_go_on, waiting=True)

    def _run(self, done: Callable[[], bool], waiting: bool) -> bool:
        mirror, start = self.mirror, time.monotonic()
        while not self.abandoned and not mirror.over and (mirror.failure or not done()):
            ended = mirror.advance(waiting)
            if ended is None:
                break
            self.unfinished.difference_update(command.handle for command in ended)
            ended.clear()
            if (took := time.monotonic() - start) > _SLICE_SECONDS and not mirror.failure:
                self._spent += took
                if self._spent <= LIMIT_SECONDS:
                    return False
                self._abandon(f"the virtual card needed over {LIMIT_SECONDS:g} s")
        self._spent = 0
        if self.failed and (lacking := [f for f in mirror.findings() if LACKING in f.message]):
            first = lacking[0]
            self._abandon(f"of {first.where}: {first.message.rstrip('.')}")
        return True

    def _abandon(self, reason: str) -> None:
        self.abandoned = True
        self.unfinished.clear()
        self.mirror.abort()
        self._log(warning(reason))
