"""A loaded program: submitting commands, and waiting for them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, overload

import numpy as np

from komorebi import _cpu_states
from komorebi._backend import Command
from komorebi._base import arguments, chip
from komorebi._base.event import Event
from komorebi._base.turns import in_turn
from komorebi._debugging.debugger import Debugger
from komorebi._errors import KomorebiError
from komorebi._findings import Finding
from komorebi._host.driver import Driver
from komorebi._host.thread_waits import ThreadWaits
from komorebi._programs.handlers import Handler, look_up
from komorebi._tracing.history import History
from komorebi._tracing.profile import Profile
from komorebi._tracing.trace import Trace
from komorebi.engines import _hostfed
from komorebi.engines.graph import Graph, GraphResult
from komorebi.layout import Group
from komorebi.thread import ThreadResult, ThreadRun


class Run:
    """What `Session.load` returns. The virtual card moves only while the host waits for it."""

    def __init__(
        self, driver: Driver, handlers: Mapping[str, Handler], grid_timeout: float
    ) -> None:
        self._driver = driver
        self._turns = driver.turns
        self._handlers = handlers
        self._grid_timeout = grid_timeout
        self._commands = driver.commands
        self._thread_waits = ThreadWaits(driver, driver.threads) if driver.threads else None

    @property
    def findings(self) -> list[Finding]:
        """Every warning so far, and the error that ended the run, if one did."""
        return list(self._driver.loaded.findings())

    @property
    def busy(self) -> bool:
        """Whether a submitted command has yet to end, in a run that is not over."""
        # A view that follows the run asks too, and must not change what is found.
        if not (busy := self._driver.busy) and not self._driver.telling_watchers:
            self._commands.learn_all()
        return busy

    @property
    def cycles(self) -> int:
        """The card's clock, in cycles since the load. It is the clock of a trace's events."""
        return self._driver.loaded.cycles

    @property
    def threads(self) -> dict[int, ThreadRun]:
        """The program's X280 threads, by cluster."""
        return dict(threads.runs) if (threads := self._driver.threads) else {}

    @property
    def thread(self) -> ThreadRun | None:
        """The one on the lowest cluster."""
        return next(iter(self.threads.values()), None)

    @in_turn
    def thread_result(self, timeout: float | None = 10.0) -> ThreadResult:
        """Wait for the lowest cluster's thread. At the timeout it is asked to stop."""
        return self._require_threads().result(timeout)

    @in_turn
    def thread_results(self, timeout: float | None = 10.0) -> dict[int, ThreadResult]:
        """Wait for every thread. If one is late or fails, the rest are stopped, and this raises."""
        return self._require_threads().results(timeout)

    @in_turn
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

        `args` is up to ten 32-bit words, and `result` asks for the leader's word. `exclusive` holds
        the command, and those behind it, until none in flight shares a core with it. With `queued`,
        `group` is a count, and the dispatcher finds that many free cores; 64 such commands may
        wait.
        """
        self._driver.require_live()
        exclusive = arguments.flag(exclusive, "exclusive")
        if queued := arguments.flag(queued, "queued"):
            if exclusive:
                raise ValueError("a queued command gets free cores, so it cannot be exclusive too")
            cores = 0, arguments.whole(group, "a queued command's group", 1, chip.CORES)
        else:
            cores = arguments.group(group)
        number = self._handler_number(handler)
        words = arguments.words(args, "args", chip.COMMAND_WORDS)
        result = arguments.flag(result, "result")
        self._require_ranks(number, cores[1])
        return self._driver.send(number, cores, words, exclusive, result, queued)

    @in_turn
    def submit_many(
        self,
        handler: str | int | Sequence[str | int],
        firsts: int | Sequence[int],
        counts: int | Sequence[int],
        args: Iterable[Iterable[int]] | None = None,
        exclusive: bool = False,
    ) -> range:
        """Send many commands, or none if one is bad, and return the range of their handles.

        A single value serves them all.
        """
        self._driver.require_live()
        exclusive = arguments.flag(exclusive, "exclusive")
        given: dict[str, Any] = {"handler": handler, "firsts": firsts, "counts": counts}
        columns = {
            name: arguments.listed(value, name, "values")
            for name, value in given.items()
            if np.iterable(value) and not isinstance(value, str)
        }
        if args is not None:
            columns["args"] = arguments.listed(args, "args", "rows, one for each command")
        lengths = {name: len(column) for name, column in columns.items()}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"each list needs one entry for each command, but they have {lengths}")
        commands = []
        for index in range(next(iter(lengths.values()), 1)):
            row = {"args": (), **given, **{name: values[index] for name, values in columns.items()}}
            words = arguments.words(row["args"], f"args[{index}]", chip.COMMAND_WORDS)
            cores = arguments.group((row["firsts"], row["counts"]))
            commands.append((self._handler_number(row["handler"]), cores, words))
            self._require_ranks(commands[-1][0], cores[1])
        first = self._commands.last_handle + 1
        for command in commands:
            self._driver.send(*command, exclusive, False, False)
        return range(first, self._commands.last_handle + 1)

    @overload
    def wait(self, handles: int, timeout: float | None = 10.0) -> Event: ...
    @overload
    def wait(self, handles: Iterable[int], timeout: float | None = 10.0) -> list[Event]: ...
    @in_turn
    def wait(self, handles: Any, timeout: float | None = 10.0) -> Event | list[Event]:
        """The `Event` of one handle, or those of a list in its order. Each is returned once."""
        single = type(handles) is int or not np.iterable(handles)
        wanted = self._commands.known([handles] if single else handles)
        ended, left = self._commands.events, wanted[::-1]

        def all_ended() -> bool:
            while left and left[-1] in ended:
                left.pop()
            return not left

        self._driver.wait_until(all_ended, arguments.timeout(timeout), wanted)
        events = self._commands.hand_over(wanted)
        return events[0] if single else events

    @in_turn
    def wait_any(self, handles: Iterable[int], timeout: float | None = 10.0) -> Event:
        """The event of one of these that has ended, the lowest handle first."""
        wanted = sorted(self._commands.known(handles if np.iterable(handles) else [handles]))
        if not wanted:
            raise ValueError("wait_any needs at least one handle")
        ended, seconds = self._commands.events.keys(), arguments.timeout(timeout)
        self._driver.wait_until(lambda: not ended.isdisjoint(wanted), seconds, wanted, every=False)
        return self._commands.hand_over([next(handle for handle in wanted if handle in ended)])[0]

    @in_turn
    def drain(self, timeout: float | None = 10.0) -> int:
        """Wait for every command that no wait has covered yet, and say how many those were."""
        self._driver.wait_for_all(arguments.timeout(timeout))
        return self._commands.drain()

    @in_turn
    def step(self, cycles: int, timeout: float | None = 10.0) -> None:
        """Let the card's clock move on by `cycles`. A mistake on the way is raised, as by a wait.

        It returns sooner once no command or thread is left to run, or at the timeout. An attached
        card cannot be held back, so its clock goes further.
        """
        self._driver.step(arguments.whole(cycles, "cycles", 1, 2**62), arguments.timeout(timeout))

    def follow(self, callback: Callable[[], object]) -> Callable[[], None]:
        """Have `callback()` called after each wait or step, and every so often during a long one.

        It may look at the run, but must not wait or step. Call the returned function to stop it.
        """
        if not callable(callback):
            raise arguments.WrongKind(
                f"follow takes a function with no arguments, not {arguments.shown(callback)}"
            )
        watchers, key = self._driver.watchers, object()
        watchers[key] = callback

        def unfollow() -> None:
            watchers.pop(key, None)

        return unfollow

    @in_turn
    def run_hostfed(
        self, graph: Graph, bindings: Mapping[str, int] | None = None, timeout: float | None = 10.0
    ) -> GraphResult:
        """Execute a graph from the host, with its named registers set from `bindings`."""
        self._driver.require_live()
        return _hostfed.execute(self, self._driver.log, graph, bindings, arguments.timeout(timeout))

    @in_turn
    def event(self, handle: int) -> Event | None:
        """The command's event if it has ended, without waiting or forgetting it."""
        (handle,) = self._commands.known([handle])
        self._driver.glance(lambda: handle in self._commands.events)
        failure = self._driver.loaded.failure
        if failure and failure.command and failure.command.handle == handle:
            return Event(
                handle, "timeout", None, self._driver.settings.deadline * 1e6, failure.command.first
            )
        if handle not in self._commands.events:
            self._driver.raise_failure()
        self._commands.learn([handle])
        return self._commands.events.get(handle)

    @in_turn
    def group(self, handle: int) -> tuple[int, int]:
        """`(first, count)`. For a queued command, `first` is known once it has been issued.

        The last 4,096 commands are remembered.
        """
        command = self._issued(handle)
        return (command.first, command.count) if command else self._commands.pending[handle][0]

    @in_turn
    def sequence(self, handle: int) -> int | None:
        """The number that kernels see as `command.sequence`, once it has been issued."""
        command = self._issued(handle)
        return command.sequence if command else None

    @in_turn
    def stop(self, timeout: float | None = 10.0) -> dict[str, Any]:
        """Stop the threads, let every command complete, then end the kernels. Stopping again does
        nothing.
        """
        seconds = arguments.timeout(timeout)
        stuck = self._thread_waits.stop_all() if self._thread_waits else None
        if self._driver.ended_because is None:
            self._driver.wait_for_all(seconds)
            self._driver.stop(self._grid_timeout)
        if not self._driver.error_was_raised:
            self._driver.raise_failure()
        if stuck:
            raise stuck
        threads_know = self._driver.error is None or self._driver.told_threads_of_failure()
        if self._thread_waits and threads_know:
            self._thread_waits.log_findings()
        return self._driver.record()

    @in_turn
    def inspect(
        self, group: tuple[int, int] | None = None, timeout: float | None = 10.0
    ) -> list[dict[str, Any]]:
        """For each core, its counts of commands, what its CPUs wait for and how full its buffers
        are. `card` names the back end that this was read from.
        """
        first, count = arguments.group(group)
        arguments.timeout(timeout)
        self._driver.glance(lambda: False)
        loaded = self._driver.loaded
        return [_cpu_states.live_state(loaded, core) for core in range(first, first + count)]

    @in_turn
    def state(self) -> list[dict[str, Any]]:
        """For each core, its counts of commands and why its kernels gave up, if they did."""
        return [_cpu_states.final_state(self._driver.loaded, core) for core in range(chip.CORES)]

    @in_turn
    def trace(self) -> Trace:
        """What the run has done so far, as a `Trace`."""
        return self._driver.loaded.trace()

    @in_turn
    def profile(self, core: int | None = None) -> Profile:
        """The cycles of each line so far, as a `Profile`: of all cores and threads, or one core."""
        return self._driver.loaded.profile(arguments.core_or_none(core))

    def first_non_finite(self) -> History | None:
        """The `History` of the first infinity or NaN that finite numbers produced, if any did."""
        return self._driver.loaded.past().first_non_finite()

    @in_turn
    def debug(
        self, core: int | None = None, cpu: str | None = None, cluster: int | None = None
    ) -> Debugger:
        """A `Debugger` on a replay of what the run has done so far. The run is left as it is.

        `cpu` is `"reader"`, `"writer"`, `"unpack"`, `"math"` or `"pack"`, or `"thread"` for an X280
        `core` of `cluster`. It opens at the error that ended the run, and otherwise at the first
        line. With no arguments it chooses the CPU itself, and opens at a warning if there is one.
        """
        return self._driver.loaded.debug(core, cpu, cluster)

    def __repr__(self) -> str:
        state = "ended" if self._driver.ended_because else "loaded"
        return f"<Run of {self._driver.name!r}: {state}>"

    def _handler_number(self, handler: object) -> int:
        if isinstance(handler, str):
            return look_up(self._handlers, handler)
        return arguments.whole(handler, "a handler that is not a name", 0, chip.LAST_HANDLER)

    def _require_ranks(self, handler: int, cores: int) -> None:
        counters = self._driver.settings.counter_tiles
        if handler in self._driver.settings.one_at_a_time and cores <= counters:
            raise ValueError(
                f"a dynamic command needs more than {counters} cores, not {cores}: "
                f"the last {counters} of its group are counter cores, which take no messages"
            )

    def _require_threads(self) -> ThreadWaits:
        if self._thread_waits is None:
            name = self._driver.name
            raise KomorebiError(f"{name!r} has no thread: declare one with program.thread.")
        return self._thread_waits

    def _issued(self, handle: int) -> Command | None:
        handle = arguments.whole(handle, "a handle", 1)
        return self._commands.remembered(handle) or self._driver.loaded.in_flight(handle)
