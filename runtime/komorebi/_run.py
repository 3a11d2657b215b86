"""A loaded program: submitting commands, and waiting for them."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, overload

import numpy as np

from komorebi import _arguments, _chip, _diagnosis, _handlers
from komorebi._backend import Command, Loaded, Settings
from komorebi._errors import CardLost, CommandRejected, GridTimeout, KomorebiError, WaitTimeout
from komorebi._findings import Finding
from komorebi._trace import Trace
from komorebi._x280.waits import ThreadWaits
from komorebi.engines import _hostfed
from komorebi.engines.graph import Graph, GraphResult
from komorebi.layout import Group
from komorebi.thread import ThreadResult, ThreadRun

_WATCH_SECONDS = 0.15
_REMEMBERED_COMMANDS = 4096
_QUEUE_IS_FULL = 9


@dataclass(frozen=True)
class Event:
    """How a command ended. `microseconds` is card time, from its issue to its completion."""

    handle: int
    kind: str
    result: int | None
    microseconds: float
    auxiliary: int
    """The first core of its group."""

    @property
    def us(self) -> float:
        return self.microseconds

    @property
    def ticks(self) -> int:
        """That time on the dispatcher's 50 MHz timer."""
        return round(self.microseconds * _chip.TICKS_PER_MICROSECOND)


@dataclass(frozen=True)
class Launch:
    """What `Session.launch` returns: the card time that the kernels took, and their warnings."""

    microseconds: float
    findings: list[Finding]
    _loaded: Loaded = field(repr=False)

    def trace(self) -> Trace:
        return self._loaded.trace()


class Run:
    """What `Session.load` returns. The virtual card moves only while the host waits for it."""

    def __init__(
        self,
        name: str,
        loaded: Loaded,
        handlers: Mapping[str, _handlers.Handler],
        settings: Settings,
        log: Callable[[str], object],
        grid_timeout: float,
    ) -> None:
        self._name = name
        self._loaded = loaded
        self._handlers = handlers
        self._settings = settings
        self._log = log
        self._grid_timeout = grid_timeout
        self._pending: dict[int, tuple[tuple[int, int], bool]] = {}  # the group, and `result`
        self._events: dict[int, Event] = {}  # ended, and not yet returned by a wait
        self._recent: dict[int, Command] = {}
        self._last_handle = self._drained_through = self._completed = 0
        self._last_submit = time.monotonic()
        self._ended_because: str | None = None
        self._error: KomorebiError | None = None
        self._error_was_raised = False
        self._shown: set[object] = set()
        self._watchers: list[Callable[[], None]] = []  # views that follow a live run
        # Only the virtual card has threads.
        self._threads = getattr(loaded, "threads", None)
        self._thread_waits = ThreadWaits(self, self._threads) if self._threads else None

    @property
    def findings(self) -> list[Finding]:
        """Every warning so far, and the error that ended the run, if one did."""
        return list(self._loaded.findings())

    @property
    def threads(self) -> dict[int, ThreadRun]:
        """The program's X280 threads, by cluster."""
        return dict(self._threads.runs) if self._threads else {}

    @property
    def thread(self) -> ThreadRun | None:
        """The one on the lowest cluster."""
        return next(iter(self.threads.values()), None)

    def thread_result(self, timeout: float | None = 10.0) -> ThreadResult:
        """Wait for the lowest cluster's thread. At the timeout it is asked to stop."""
        return self._require_threads().result(timeout)

    def thread_results(self, timeout: float | None = 10.0) -> dict[int, ThreadResult]:
        """Wait for every thread. If one is late or fails, the rest are stopped, and this raises."""
        return self._require_threads().results(timeout)

    def submit(
        self,
        handler: str | int,
        group: tuple[int, int] | Group | int | None = None,
        args: Iterable[int | float] = (),
        exclusive: bool = False,
        result: bool = False,
        queued: bool = False,
    ) -> int:
        """Send a command to the cores `(first, count)`, or to all, and return its handle at once.

        `exclusive` holds it until no command in flight shares a core with it. With `queued`,
        `group` is a count, and the dispatcher finds that many free cores.
        """
        self._require_live()
        exclusive = _arguments.flag(exclusive, "exclusive")
        if queued := _arguments.flag(queued, "queued"):
            if exclusive:
                raise ValueError("a queued command gets free cores, so it cannot be exclusive too")
            cores = 0, _arguments.whole(group, "a queued command's group", 1, _chip.CORES)
        else:
            cores = _arguments.group(group)
        number = self._handler_number(handler)
        words = _arguments.words(args, "args", _chip.COMMAND_WORDS)
        return self._send(
            number, cores, words, exclusive, _arguments.flag(result, "result"), queued
        )

    def submit_many(
        self,
        handler: str | int | Sequence[str | int],
        firsts: int | Sequence[int],
        counts: int | Sequence[int],
        args: Iterable[Iterable[int]] | None = None,
        exclusive: bool = False,
    ) -> range:
        """Send many commands, or none if one is bad. A single value serves them all."""
        self._require_live()
        exclusive = _arguments.flag(exclusive, "exclusive")
        given: dict[str, Any] = {"handler": handler, "firsts": firsts, "counts": counts}
        columns = {
            name: _arguments.listed(value, name, "values")
            for name, value in given.items()
            if np.iterable(value) and not isinstance(value, str)
        }
        if args is not None:
            columns["args"] = _arguments.listed(args, "args", "rows, one for each command")
        lengths = {name: len(column) for name, column in columns.items()}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"each list needs one entry for each command, but they have {lengths}")
        commands = []
        for index in range(next(iter(lengths.values()), 1)):
            row = {"args": (), **given, **{name: values[index] for name, values in columns.items()}}
            words = _arguments.words(row["args"], f"args[{index}]", _chip.COMMAND_WORDS)
            cores = _arguments.group((row["firsts"], row["counts"]))
            commands.append((self._handler_number(row["handler"]), cores, words))
            self._require_ranks(commands[-1][0], cores[1])
        first = self._last_handle + 1
        for command in commands:
            self._send(*command, exclusive, False, False)
        return range(first, self._last_handle + 1)

    @overload
    def wait(self, handles: int, timeout: float | None = 10.0) -> Event: ...
    @overload
    def wait(self, handles: Iterable[int], timeout: float | None = 10.0) -> list[Event]: ...
    def wait(self, handles: Any, timeout: float | None = 10.0) -> Event | list[Event]:
        """The event of one handle, or those of a list in its order. `timeout` is wall time."""
        single = type(handles) is int or not np.iterable(handles)
        wanted = self._known([handles] if single else handles)
        left = wanted[::-1]

        def all_ended() -> bool:
            while left and left[-1] in self._events:
                left.pop()
            return not left

        self._wait_until(all_ended, timeout, wanted)
        events = self._hand_over(wanted)
        return events[0] if single else events

    def wait_any(self, handles: Iterable[int], timeout: float | None = 10.0) -> Event:
        """The event of one of these that has ended, the lowest handle first."""
        wanted = sorted(self._known(handles if np.iterable(handles) else [handles]))
        if not wanted:
            raise ValueError("wait_any needs at least one handle")
        self._wait_until(
            lambda: not self._events.keys().isdisjoint(wanted), timeout, wanted, every=False
        )
        return self._hand_over([next(handle for handle in wanted if handle in self._events)])[0]

    def drain(self, timeout: float | None = 10.0) -> int:
        """Wait for every command that no wait has covered yet, and say how many those were."""
        self._wait_until(lambda: not self._pending, timeout, list(self._pending))
        fresh = [handle for handle in self._events if handle > self._drained_through]
        self._refuse_rejected(fresh)
        self._drained_through = self._last_handle
        return len(fresh)

    def run_hostfed(
        self, graph: Graph, bindings: Mapping[str, int] | None = None, timeout: float | None = 10.0
    ) -> GraphResult:
        """Execute a graph from the host, with its named registers set from `bindings`."""
        self._require_live()
        return _hostfed.execute(self, graph, bindings, _arguments.timeout(timeout))

    def event(self, handle: int) -> Event | None:
        """The command's event if it has ended, without waiting or forgetting it."""
        (handle,) = self._known([handle])
        self._glance(lambda: handle in self._events)
        failure = self._loaded.failure
        if failure and failure.command and failure.command.handle == handle:
            return Event(
                handle, "timeout", None, self._settings.deadline * 1e6, failure.command.first
            )
        if handle not in self._events:
            self._raise_failure()
        return self._events.get(handle)

    def group(self, handle: int) -> tuple[int, int]:
        """`(first, count)`. For a queued command, `first` is known once it has been issued."""
        command = self._issued(handle)
        return (command.first, command.count) if command else self._pending[handle][0]

    def sequence(self, handle: int) -> int | None:
        """The number that kernels see as `command.sequence`, once it has been issued."""
        command = self._issued(handle)
        return command.sequence if command else None

    def stop(self, timeout: float | None = 10.0) -> dict[str, Any]:
        """Stop the threads, let every command complete, then end the kernels. Stopping again does
        nothing.
        """
        _arguments.timeout(timeout)
        stuck = self._thread_waits.stop_all() if self._thread_waits else None
        if self._ended_because is None:
            self._wait_until(lambda: not self._pending, timeout, list(self._pending))
            self._loaded.stop()
            if not self._pump(lambda: False, self._grid_timeout):
                message = f"The kernels had not returned {self._grid_timeout:g} s after the stop."
                error = GridTimeout(message + _diagnosis.whereabouts(self._loaded))
                self._abort("its kernels would not stop")
                raise error
        if not self._error_was_raised:
            self._raise_failure()
        if stuck:
            raise stuck
        if self._thread_waits and (self._error is None or self._told_threads_of_failure()):
            self._thread_waits.log_findings()
        return self._record()

    def inspect(
        self, group: tuple[int, int] | None = None, timeout: float | None = 10.0
    ) -> list[dict[str, Any]]:
        """For each core, its counts of commands, what its CPUs wait for and how full its buffers
        are. `card` names the back end that this was read from.
        """
        first, count = _arguments.group(group)
        _arguments.timeout(timeout)
        self._glance(lambda: False)
        return [_diagnosis.live_state(self._loaded, core) for core in range(first, first + count)]

    def state(self) -> list[dict[str, Any]]:
        """For each core, its counts of commands and why its kernels gave up, if they did."""
        return [_diagnosis.final_state(self._loaded, core) for core in range(_chip.CORES)]

    def trace(self) -> Trace:
        """What the run has done so far."""
        return self._loaded.trace()

    def __repr__(self) -> str:
        return f"<Run of {self._name!r}: {'ended' if self._ended_because else 'loaded'}>"

    def _handler_number(self, handler: object) -> int:
        if isinstance(handler, str):
            return _handlers.look_up(self._handlers, handler)
        return _arguments.whole(handler, "a handler that is not a name", 0, _chip.LAST_HANDLER)

    def _require_ranks(self, handler: int, cores: int) -> None:
        counters = self._settings.counter_tiles
        if handler in self._settings.one_at_a_time and cores <= counters:
            raise ValueError(
                f"a dynamic command needs more than {counters} cores, not {cores}: "
                f"the last {counters} of its group are counter tiles, which take no messages"
            )

    def _send(
        self,
        handler: int,
        group: tuple[int, int],
        words: list[int],
        exclusive: bool,
        result: bool,
        queued: bool,
    ) -> int:
        self._require_ranks(handler, group[1])
        exclusive |= handler in self._settings.one_at_a_time and not queued
        words += [0] * (_chip.COMMAND_WORDS - len(words))
        self._last_handle = self._loaded.submit(handler, group, words, exclusive, result, queued)
        self._pending[self._last_handle] = group, result
        self._last_submit = time.monotonic()
        return self._last_handle

    def _require_threads(self) -> ThreadWaits:
        if self._thread_waits is None:
            raise KomorebiError(f"{self._name!r} has no thread: declare one with program.thread.")
        return self._thread_waits

    def _told_threads_of_failure(self) -> bool:
        return self._threads is not None and self._threads.told_of_failure()

    def _require_live(self) -> None:
        if self._ended_because is None:
            return
        if not self._error_was_raised:
            self._raise_failure()
        raise KomorebiError(
            f"The run of {self._name!r} is over: {self._ended_because}. "
            "Call session.load(program) for a new one."
        )

    def _known(self, handles: Iterable[object]) -> list[int]:
        checked = [_arguments.whole(handle, "a handle", 1) for handle in handles]
        for handle in checked:
            if handle > self._last_handle:
                raise KomorebiError(f"This run has given out no handle {handle}.")
            if handle not in self._pending and handle not in self._events:
                raise KomorebiError(
                    f"Handle {handle} has been waited for already; a wait returns each event once."
                )
        return checked

    def _issued(self, handle: int) -> Command | None:
        if handle in self._recent:
            return self._recent[handle]
        if self._known([handle])[0] not in self._pending:
            raise KomorebiError(f"Only the last {_REMEMBERED_COMMANDS} commands are remembered.")
        return self._loaded.in_flight(handle)

    def _hand_over(self, handles: list[int]) -> list[Event]:
        self._refuse_rejected(handles)
        events = [self._events[handle] for handle in handles]
        for handle in handles:
            self._events.pop(handle, None)
        return events

    def _refuse_rejected(self, handles: Iterable[int]) -> None:
        for handle in handles:
            if self._events[handle].kind == "rejected":
                del self._events[handle]
                raise CommandRejected(
                    f"The dispatcher refused command {handle}: 64 queued commands were already "
                    "waiting for cores. Wait for some of them, then submit it again.",
                    handle=handle,
                    reason=_QUEUE_IS_FULL,
                    reason_name="queue",
                )

    def _wait_until(
        self, done: Callable[[], bool], timeout: object, handles: list[int], every: bool = True
    ) -> None:
        seconds = _arguments.timeout(timeout)
        self._loaded.expect(handles, every)
        try:
            in_time = self._pump(done, seconds)
        finally:
            self._loaded.expect((), True)
        if not (self._error_was_raised and done()):
            self._raise_failure()
        if not in_time:
            pending = [handle for handle in handles if handle in self._pending]
            raise WaitTimeout(
                f"{len(pending)} command{'s had' if len(pending) > 1 else ' had'} not completed "
                f"after {seconds:g} s of the host's time. The run goes on: wait again, or pass a "
                f"longer timeout.{_diagnosis.whereabouts(self._loaded)}",
                pending=pending,
                _make_trace=self._loaded.trace,
            )
        if not done():
            self._require_live()

    def _glance(self, done: Callable[[], bool]) -> None:
        """Let the card move a little, as a real one would have while the host was away."""
        # A standstill is no deadlock until a real card would have passed the deadline.
        overdue = time.monotonic() - self._last_submit > self._settings.deadline > 0
        self._pump(done, 0.02, waiting=overdue)

    def _pump(
        self,
        done: Callable[[], bool],
        seconds: float,
        waiting: bool = True,
        until: int | None = None,
    ) -> bool:
        """Run the card until `done` or the run's end. False if `seconds` pass first. Unless it is
        failing, its clock does not go past `until`.
        """
        start = watched = time.monotonic()
        try:
            # A failing run is taken to its end, so that every core's share of it is known.
            while self._ended_because is None and (self._loaded.failure or not done()):
                left = None if self._loaded.failure else until and until - self._loaded.cycles
                if not self._step(waiting, left):
                    break
                now = time.monotonic()
                if now - start >= seconds and not self._loaded.failure:
                    return self._ended_because is not None or done()
                if self._watchers and now - watched > _WATCH_SECONDS:
                    self._tell_watchers()
                    watched = time.monotonic()
            return True
        finally:
            self._show_warnings()
            self._tell_watchers()

    def _step(self, waiting: bool, cycles: int | None = None) -> bool:
        try:
            ended = self._loaded.advance(waiting, cycles)
        except CardLost:
            self._abort("its card was lost")
            raise
        for command in ended or ():
            self._note(command)
        if self._loaded.over:
            failed = self._loaded.failure is not None
            self._ended_because = "it failed" if failed else "it was stopped"
            if failed:
                self._error = _diagnosis.error_of(self._loaded, self._settings, self._record())
                self._error_was_raised = self._told_threads_of_failure()
        return ended is not None

    def _note(self, command: Command) -> None:
        handle = command.handle
        if handle not in self._pending:
            return
        self._recent[handle] = command
        self._recent.pop(handle - _REMEMBERED_COMMANDS, None)
        self._completed += not command.rejected
        self._events[handle] = Event(
            handle,
            "rejected" if command.rejected else "done",
            command.result if self._pending[handle][1] else None,
            (command.completed - command.issued) / _chip.CYCLES_PER_MICROSECOND,
            command.first,
        )
        del self._pending[handle]

    def _advance(self, cycles: int) -> bool:
        """For a view's Step button. False if there is nothing to run."""
        if self._ended_because is not None or not self._pending:
            return False
        until = self._loaded.cycles + cycles
        while self._ended_because is None and self._pending and self._loaded.cycles < until:
            self._step(True, until - self._loaded.cycles)
        self._pump(lambda: True, 0)
        self._raise_failure()
        return True

    def _show_warnings(self) -> None:
        for finding in self._loaded.findings():
            if finding.severity == "warning" and (finding.rule, finding.where) not in self._shown:
                self._shown.add((finding.rule, finding.where))
                self._log(str(finding))

    def _tell_watchers(self) -> None:
        for watcher in self._watchers:
            watcher()

    def _raise_failure(self) -> None:
        if self._error is not None:
            self._error_was_raised = True
            raise self._error.with_traceback(None)

    def _record(self) -> dict[str, Any]:
        failure = self._loaded.failure
        status = "ok" if failure is None else "timeout" if failure.timed_out else "fault"
        return {"status": status, "submitted": self._last_handle, "completed": self._completed}

    def _abort(self, reason: str) -> None:
        self._loaded.abort()
        self._ended_because = self._ended_because or reason

    def _make_way(self, seconds: float) -> str:
        """End for another load's sake. Returns what was lost, to finish a sentence."""
        self._loaded.stop()
        self._pump(lambda: False, seconds)
        self._abort("")
        self._ended_because = "another program was loaded"
        if self._error is not None:
            self._log(f"{type(self._error).__name__}: {self._error}")
        lost = len(self._pending)
        return f"; {lost} of its commands had not completed" if lost else ""

    def _see_launch_through(self, seconds: float) -> Launch:
        try:
            if not self._pump(lambda: False, seconds):
                raise WaitTimeout(
                    f"The kernels had not returned after {seconds:g} s of the host's time, and "
                    f"were ended. Pass a longer timeout.{_diagnosis.whereabouts(self._loaded)}",
                    pending=[],
                    _make_trace=self._loaded.trace,
                )
        finally:
            self._abort("it was launched once")
        self._raise_failure()
        return Launch(
            self._loaded.cycles / _chip.CYCLES_PER_MICROSECOND, self.findings, self._loaded
        )
