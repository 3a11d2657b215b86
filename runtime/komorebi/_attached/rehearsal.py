"""Running everything on a virtual card before the attached one sees it."""

import time
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from komorebi._backend import Settings
from komorebi._base import rules
from komorebi._findings import Finding
from komorebi._virtual.run import VirtualRun

LIMIT_SECONDS = 2.0
_SLICE_SECONDS = 0.02


def warning(reason: str) -> str:
    return (
        f"warning: this run goes on without a rehearsal, because {reason}. From here on nothing "
        "checks its kernels, and a mistake can hang the attached card."
    )


def _stops_silicon(finding: Finding) -> bool:
    return rules.table()[finding.rule].stops_silicon


class Rehearsal:
    """A mirror of the run. Once it has fallen behind the card, it is `abandoned` for good."""

    def __init__(
        self, mirror: VirtualRun, settings: Settings, log: Callable[[str], object]
    ) -> None:
        self.mirror = mirror
        self.abandoned = False
        self.unfinished: set[int] = set()
        self.held_back = False
        self._settings = settings
        self._log = log
        self._spent = 0.0

    @property
    def failed(self) -> bool:
        return not self.abandoned and self.mirror.failure is not None

    def findings(self) -> list[Finding]:
        return [
            replace(one, severity="error") if self.held_back and _stops_silicon(one) else one
            for one in self.mirror.findings()
        ]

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
        if self.held_back:
            return True
        mirror, start = self.mirror, time.monotonic()
        while not self.abandoned and not mirror.over and (mirror.failure or not done()):
            ended = mirror.advance(waiting)
            # First, since a command that has just ended may be the one at fault.
            if self._hold_back():
                return True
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
        if self.failed and (gap := mirror.unmodelled()):
            self._abandon(f"of {gap.where}: {gap.message.rstrip('.')}")
        return True

    def _hold_back(self) -> bool:
        """Ends the rehearsal at a warning of something that would stop a real card."""
        if self._settings.carry_on or self._settings.strict:
            return False
        if found := [one for one in self.mirror.findings() if _stops_silicon(one)]:
            self.mirror.stop_at(found)
            self.held_back = True
        return bool(found)

    def _abandon(self, reason: str) -> None:
        self.abandoned = True
        self.unfinished.clear()
        self.mirror.abort()
        self._log(warning(reason))
