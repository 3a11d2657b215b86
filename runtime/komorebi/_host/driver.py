"""Moving a loaded card on, and acting on what it reports: ended commands, warnings, a failure."""

import math
import time
from collections.abc import Callable
from typing import Any

from komorebi._backend import Loaded, Settings
from komorebi._base import chip
from komorebi._base.turns import Turns
from komorebi._cpu_states import whereabouts
from komorebi._errors import CardLost, GridTimeout, KomorebiError, WaitTimeout, explain
from komorebi._findings import Finding, SourceLine, identity_of
from komorebi._host import diagnosis, showing
from komorebi._host.commands import Commands

_WATCH_SECONDS = 0.15
_GLANCE_SECONDS = 0.02


class Driver:
    """One for each `load` or `launch`. Arguments are checked before they get here."""

    def __init__(
        self,
        name: str,
        loaded: Loaded,
        settings: Settings,
        log: Callable[[str], object],
        turns: Turns,
    ) -> None:
        self.name = name
        self.loaded = loaded
        self.settings = settings
        self.log = log
        self.turns = turns
        self.threads = loaded.threads
        self.commands = Commands(loaded.saw)
        self.watchers: dict[object, Callable[[], object]] = {}  # from `Run.follow`
        self.telling_watchers = False
        self.ended_because: str | None = None
        self.error: KomorebiError | None = None
        self.error_was_raised = False
        self.unshown_rules: frozenset[str] = frozenset()  # whose warnings its owner words itself
        self._last_submit = time.monotonic()
        self._shown: set[object] = set()

    @property
    def busy(self) -> bool:
        """Whether the card has a command to get on with."""
        return self.ended_because is None and bool(self.commands.pending)

    def send(
        self,
        handler: int,
        group: tuple[int, int],
        words: list[int],
        exclusive: bool,
        result: bool,
        queued: bool,
    ) -> int:
        exclusive |= handler in self.settings.one_at_a_time and not queued
        words += [0] * (chip.COMMAND_WORDS - len(words))
        handle = self.loaded.submit(handler, group, words, exclusive, result, queued)
        self.commands.note_sent(handle, group, result)
        self._last_submit = time.monotonic()
        return handle

    def wait_until(
        self, done: Callable[[], bool], seconds: float, handles: list[int], every: bool = True
    ) -> None:
        """`done` waits for `handles`: for every one of them, or for any."""
        self.loaded.expect(handles, every)
        try:
            in_time = self.pump(done, seconds)
        finally:
            self.loaded.expect((), True)
        if not (self.error_was_raised and done()):
            self.raise_failure()
        if not in_time:
            pending = [handle for handle in handles if handle in self.commands.pending]
            raise WaitTimeout(
                f"{len(pending)} command{'s had' if len(pending) > 1 else ' had'} not completed "
                f"after {seconds:g} s of the host's time. The run goes on: wait again, or pass a "
                f"longer timeout.{whereabouts(self.loaded)}",
                pending=pending,
                _make_trace=self.loaded.trace,
                _debug=self.loaded.debug,
            )
        if not done():
            self.require_live()

    def wait_for_all(self, seconds: float) -> None:
        self.wait_until(lambda: not self.commands.pending, seconds, list(self.commands.pending))

    def glance(self, done: Callable[[], bool]) -> None:
        """Let the card move a little, as a real one would have while the host was away."""
        # A standstill is no deadlock until a real card would have passed the deadline.
        overdue = time.monotonic() - self._last_submit > self.settings.deadline > 0
        stopwatch = self.loaded.stopwatch
        enough = stopwatch() + _GLANCE_SECONDS
        self.pump(lambda: done() or stopwatch() >= enough, math.inf, waiting=overdue)

    def step(self, cycles: int, seconds: float) -> None:
        loaded, until = self.loaded, self.loaded.cycles + cycles

        def has_work() -> bool:
            threads = self.threads
            return self.busy or bool(threads and any(map(threads.is_live, threads.runs)))

        self.pump(lambda: not has_work() or loaded.cycles >= until, seconds, until=until)
        if not self.error_was_raised:
            self.raise_failure()

    def pump(
        self,
        done: Callable[[], bool],
        seconds: float,
        waiting: bool = True,
        until: int | None = None,
    ) -> bool:
        """Run the card until `done` or the run's end. False if `seconds` pass first. Unless it is
        failing, its clock does not go past `until`.
        """
        loaded = self.loaded
        start = watched = time.monotonic()
        try:
            # A failing run is taken to its end, so that every core's share of it is known.
            while self.ended_because is None and (loaded.failure or not done()):
                left = None if loaded.failure else until and until - loaded.cycles
                if not self._step(waiting, left):
                    break
                now = time.monotonic()
                if now - start >= seconds and not loaded.failure:
                    return self.ended_because is not None or done()
                if self.watchers and now - watched > _WATCH_SECONDS:
                    self._tell_watchers()
                    watched = time.monotonic()
            return True
        except KeyboardInterrupt as interrupt:
            explain(interrupt, diagnosis.interruption(self.name, loaded))
            raise
        finally:
            for finding in loaded.findings():
                is_shown = finding.severity == "warning" and finding.rule not in self.unshown_rules
                if is_shown and self.first_showing(finding):
                    showing.show(finding, self.log)
            if self.watchers:
                self._tell_watchers()

    def lines_at_work(self, cpu: str) -> dict[int, SourceLine | None]:
        """By core, where this CPU is in a command. An attached card is not asked."""
        cores = range(chip.CORES if self.loaded.card == "virtual" else 0)
        states = {core: self.loaded.cpu_state(core, cpu) for core in cores}
        return {core: state.line for core, state in states.items() if state.wait != "command"}

    def first_showing(self, finding: Finding) -> bool:
        """True once for each mistake."""
        fresh = identity_of(finding) not in self._shown
        self._shown.add(identity_of(finding))
        return fresh

    def told_threads_of_failure(self) -> bool:
        return not self.settings.strict and bool(self.threads and self.threads.told_of_failure())

    def raise_failure(self) -> None:
        if self.error is not None:
            self.error_was_raised = True
            raise self.error.with_traceback(None)

    def require_live(self) -> None:
        if self.ended_because is None:
            return
        if not self.error_was_raised:
            self.raise_failure()
        raise KomorebiError(
            f"The run of {self.name!r} is over: {self.ended_because}. "
            "Call session.load(program) for a new one."
        )

    def record(self) -> dict[str, Any]:
        failure = self.loaded.failure
        status = "ok" if failure is None else "timeout" if failure.timed_out else "fault"
        return {
            "status": status,
            "submitted": self.commands.last_handle,
            "completed": self.commands.completed,
        }

    def stop(self, seconds: float) -> None:
        """End the kernels, which have no command left."""
        self.commands.learn_all()
        self.loaded.stop()
        if not self.pump(lambda: False, seconds):
            message = f"The kernels had not returned {seconds:g} s after the stop."
            error = GridTimeout(message + whereabouts(self.loaded))
            self.abort("its kernels would not stop")
            raise error

    def abort(self, reason: str) -> None:
        self.loaded.abort()
        self.ended_because = self.ended_because or reason

    def make_way(self, seconds: float) -> None:
        """End for another load's sake, and say what was lost."""
        self.loaded.stop()
        self.pump(lambda: False, seconds)
        self.loaded.abort()
        self.ended_because = "another program was loaded"
        if self.error is not None:
            self.log(f"{type(self.error).__name__}: {self.error}")
        left = len(self.commands.pending)
        lost = f"; {left} of its commands had not completed" if left else ""
        self.log(f"Stopped the run of {self.name!r}, which was still loaded{lost}.")

    def see_launch_through(self, seconds: float) -> None:
        try:
            if not self.pump(lambda: False, seconds):
                raise WaitTimeout(
                    f"The kernels had not returned after {seconds:g} s of the host's time, and "
                    f"were ended. Pass a longer timeout.{whereabouts(self.loaded)}",
                    pending=[],
                    _make_trace=self.loaded.trace,
                    _debug=self.loaded.debug,
                )
        finally:
            self.abort("it was launched once")
        self.raise_failure()

    def _step(self, waiting: bool, cycles: int | None) -> bool:
        """Ctrl-C can land anywhere in here, so the next step makes up for what one left undone."""
        if self.turns.closing:
            self.abort("another thread closed its card")
            self.require_live()
        try:
            ended = self.loaded.advance(waiting, cycles)
        except CardLost:
            self.abort("its card was lost")
            raise
        if ended:
            for command in ended:
                self.commands.note_ended(command)
            ended.clear()
        if self.loaded.over:
            failed = self.loaded.failure is not None
            if failed:
                self.error = diagnosis.error_of(self.loaded, self.settings, self.record())
                if self.settings.strict:  # its warnings are in the error
                    self._shown.update(map(identity_of, self.error.findings))
                self.error_was_raised = self.told_threads_of_failure()
            self.ended_because = "it failed" if failed else "it was stopped"
        return ended is not None

    def _tell_watchers(self) -> None:
        self.telling_watchers = True
        try:
            for watcher in tuple(self.watchers.values()):
                watcher()
        finally:
            self.telling_watchers = False
