"""A run on the attached card. With a rehearsal, the card gets only what has been rehearsed."""

import contextlib
import time
from collections import deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from komorebi import _cpu_states
from komorebi._attached import kernels
from komorebi._attached.logbook import Logbook
from komorebi._attached.process import Child
from komorebi._attached.rehearsal import Rehearsal
from komorebi._attached.ttnn_child.cores import Note
from komorebi._attached.ttnn_child.dispatcher import Command
from komorebi._backend import Command as AnyCommand
from komorebi._backend import CpuState, Failure
from komorebi._base import chip
from komorebi._debugging.debugger import Debugger
from komorebi._errors import CardLost, KomorebiError
from komorebi._findings import Finding, SourceLine
from komorebi._tracing.profile import Profile
from komorebi._tracing.recording import TracedTensor
from komorebi._tracing.trace import Trace

_POLL_SECONDS = 0.02
_REHEARSED = "This was found in the rehearsal, on the virtual card."
_HELD_BACK = (
    "There it is only a warning. But it can hang an attached card, or fail to build for one, so it "
    'was held back. To send it all the same, pass checks="warn".'
)
# A soft reset leaves a latched STALLWAIT or SEMWAIT in place. A simulator starts afresh.
MAY_NEED_A_RESET = (
    "Halting a core's CPUs does not clear a wait inside its compute engine, and going on after a "
    "halt has not been tried on silicon. If a right program now hangs, close the session and "
    "reset the card with `tt-smi -r`."
)
_ABSENT = CpuState("absent", None, None, 0, 0, None)


@dataclass
class _Timeout:
    command: Command | None
    cores: list[int]
    timed_out: bool = True


class NoPast:
    def wrote(self, address: int) -> bool:
        return False

    def history(self, address: int, index: Sequence[int]) -> NoReturn:
        self.first_non_finite()

    def first_non_finite(self) -> NoReturn:
        raise KomorebiError(
            "An attached card keeps no history of its numbers. Run the same program in "
            'km.Session(backend="virtual").'
        )


class AttachedRun:
    threads = None

    def __init__(
        self,
        child: Child,
        l1_end: int,
        logbook: Logbook,
        tensors: list[TracedTensor],
        rehearsal: Rehearsal | None,
        plain: bool,
        simulated: bool,
    ) -> None:
        self.l1_end = l1_end
        self.tensors = tensors
        self.over = False
        self.failure: Failure | None = None
        self.missed_deadline = False
        self.remark = ""
        self.cycles = 0
        self._child = child
        self._simulated = simulated
        self._logbook = logbook
        self._rehearsal = rehearsal
        self._handles = self._received = 0
        self._held: deque[tuple[Any, ...]] = deque()
        self._on_card: set[int] = set()
        self._awaited: tuple[Collection[int], bool] = (), True
        self._stop_wanted = self._ending = plain
        self._looks: dict[int, dict[str, Any]] = {}
        self._failed_in_rehearsal = False
        # If so, the kernels never got to the card.
        self._started = not (rehearsal and rehearsal.failed)

    @property
    def card(self) -> str:
        return "virtual" if self._failed_in_rehearsal else "tenstorrent"

    @property
    def states_heading(self) -> str:
        return "" if self._failed_in_rehearsal else "Read from the attached card:"

    def stopwatch(self) -> float:
        return time.monotonic()

    def submit(
        self,
        handler: int,
        group: tuple[int, int],
        words: list[int],
        exclusive: bool,
        result: bool,
        queued: bool,
    ) -> int:
        self._handles += 1
        self._held.append((self._handles, int(handler), *group, words, exclusive, result, queued))
        if rehearsal := self._rehearsing():
            rehearsal.submit(handler, group, words, exclusive, result, queued)
        else:
            self._release(self._handles)
        return self._handles

    def expect(self, handles: Collection[int], every: bool) -> None:
        self._awaited = frozenset(handles), every

    def advance(self, waiting: bool, cycles: int | None = None) -> list[Command] | None:
        if self.over:
            return None
        self._looks.clear()
        if not self._release_what_is_rehearsed(waiting):
            return self._poll(0) if self._on_card else []
        ended = self._poll(_POLL_SECONDS) if self._started else []
        rehearsal = self._rehearsing()
        if rehearsal and rehearsal.failed and self._on_card <= rehearsal.unfinished:
            self._fail_in_rehearsal(rehearsal)
        return ended if ended or self._on_card or self._held or self._stop_wanted else None

    def saw(self, handles: Iterable[int]) -> None:
        if rehearsal := self._rehearsing():
            rehearsal.mirror.saw(one for one in handles if one not in rehearsal.unfinished)

    def stop(self) -> None:
        self._stop_wanted = True

    def abort(self) -> None:
        self._end(at_once=False)

    def in_flight(self, handle: int) -> AnyCommand | None:
        fields = None if self.over else self._ask("in_flight", handle)
        return Command(**fields) if fields else None

    def findings(self) -> list[Finding]:
        found = self._rehearsal.findings() if self._rehearsal else []
        return [
            one if one.severity == "error" else replace(one, message=f"{one.message}\n{_REHEARSED}")
            for one in found
            if one.severity != "error" or self._failed_in_rehearsal
        ]

    def cpu_state(self, core: int, cpu: str) -> CpuState:
        if self._rehearsal and self._failed_in_rehearsal:
            return self._rehearsal.mirror.cpu_state(core, cpu)
        if not (cpus := self._look(core).get("cpus")):
            return _ABSENT
        status = cpus[chip.CPUS.index(cpu)]
        wait = status["wait"]
        return CpuState(
            "blocked" if wait else status["state"],
            wait,
            None,
            status["sequence"],
            status["taken"],
            status["gave_up"],
            status["buffer"] if wait in ("room", "data") else None,
        )

    def thread_places(self) -> list[tuple[int, int, bool, SourceLine | None]]:
        return []  # threads run only on the virtual card

    def reports(self, core: int) -> int:
        if self._rehearsal and self._failed_in_rehearsal:
            return self._rehearsal.mirror.reports(core)
        return int(self._look(core).get("reports", 0))

    def buffer_fill(self, core: int) -> dict[int, tuple[int, int]]:
        if self._rehearsal and self._failed_in_rehearsal:
            return self._rehearsal.mirror.buffer_fill(core)
        full = self._look(core).get("full", {})
        return {
            one.index: (full.get(one.index, 0), one.pages) for one in self._logbook.buffers(core)
        }

    def past(self) -> NoPast:
        return NoPast()

    def debug(self, core: object, cpu: object, cluster: object, at_end: bool = False) -> Debugger:
        if self._failed_in_rehearsal and self._rehearsal:
            return self._rehearsal.mirror.debug(core, cpu, cluster, at_end)
        raise KomorebiError(
            "The debugger replays a run, and an attached card cannot be replayed. Run the program "
            'in a km.Session(backend="virtual"), and debug that run.'
        )

    def trace(self) -> Trace:
        if self._rehearsal is None:
            return self._logbook.trace(self.tensors)
        trace = self._rehearsal.mirror.trace()
        return replace(
            trace,
            rehearsal=True,
            findings=tuple(self.findings()),
            truncated=trace.truncated or self._rehearsal.abandoned,
        )

    def profile(self, core: int | None) -> Profile:
        if self._rehearsal is None:
            raise KomorebiError(
                "A profile is made from a rehearsal on the virtual card, and this run on the "
                "attached card had none. Run the program with rehearse=True, or in a "
                'km.Session(backend="virtual").'
            )
        if self._rehearsal.abandoned:
            raise KomorebiError(
                "A profile is made from a rehearsal on the virtual card, and this run's was given "
                "up part of the way through, so it would leave some of the run out."
            )
        return replace(self._rehearsal.mirror.profile(core), rehearsal=True)

    def _rehearsing(self) -> Rehearsal | None:
        return None if self._rehearsal is None or self._rehearsal.abandoned else self._rehearsal

    def _release_what_is_rehearsed(self, waiting: bool) -> bool:
        """False while the rehearsal needs more time."""
        last = self._handles
        if rehearsal := self._rehearsing():
            awaited, every = self._awaited if waiting else ((), True)
            if waiting and (self._stop_wanted or not awaited):
                awaited, every = tuple(rehearsal.unfinished), True
            if not rehearsal.run_commands(awaited, every):
                return False
            if rehearsal.failed:
                last = min(rehearsal.unfinished, default=last + 1) - 1
            elif waiting:  # what stands still may yet turn out to be a deadlock
                while last in rehearsal.unfinished:
                    last -= 1
        self._release(last)
        if self._stop_wanted and not self._ending and not self._held:
            if (rehearsal := self._rehearsing()) and not rehearsal.finish():
                return False
            if not (rehearsal and rehearsal.failed):
                self._ending = True
                self._ask("stop")
        return True

    def _release(self, last: int) -> None:
        commands = []
        while self._held and self._held[0][0] <= last:
            commands.append(self._held.popleft())
        if commands:
            self._on_card.update(command[0] for command in commands)
            self._child.tell("submit", commands)

    def _poll(self, seconds: float) -> list[Command]:
        news = self._ask("poll", seconds, self._received)
        self.cycles = news["cycles"]
        ended = [Command(**fields) for fields in news["ended"]]
        self._received += len(ended)
        self._logbook.add_notes(map(Note._make, news["notes"]), news["truncated"])
        for command in ended:
            self._on_card.discard(command.handle)
            if self._rehearsal is None:
                self._logbook.add(command)
        if news["failure"]:
            self._fail_on_card(**news["failure"])
        elif news["returned"]:
            self._end(at_once=False)
        return ended

    def _fail_on_card(self, cause: str, command: dict[str, Any] | None, cores: list[int]) -> None:
        places = _cpu_states.whereabouts(self)
        self._end(at_once=False)
        self.failure = _Timeout(Command(**command) if command else None, cores)
        self.missed_deadline = cause != "hopeless"
        remark = "This happened on the attached card"
        if cause == "wall":
            remark += (
                f", whose clock is too slow to reach that deadline: the host gave up "
                f"{kernels.WALL_GRACE_SECONDS:g} s after it was due"
            )
        elif cause == "hopeless":
            remark += ", where a kernel gave up or returned, or a writer's body returned false"
        details = places + _cpu_states.give_ups(self, cores)
        self.remark = f"{remark}.{details}"
        if self._rehearsing() is None:
            self.remark += "\nA rehearsal, or the virtual card, can name the line and the cause."
        if not self._simulated:
            self.remark += f"\n{MAY_NEED_A_RESET}"

    def _fail_in_rehearsal(self, rehearsal: Rehearsal) -> None:
        if self.over:
            return
        # A stop would run what follows the command loops, which may be where the mistake is.
        self._end(at_once=self._stop_wanted)
        self._failed_in_rehearsal = True
        self.failure = rehearsal.mirror.failure
        self.remark = f"{_REHEARSED}\n{_HELD_BACK}" if rehearsal.held_back else _REHEARSED

    def _end(self, at_once: bool) -> None:
        if self.over:
            return
        self.over = True
        if self._rehearsal:
            self._rehearsal.mirror.abort()
        if self._started:
            with contextlib.suppress(CardLost):  # whatever is asked of it next will say so
                looks = self._child.ask("end", range(chip.CORES), at_once)
                self._looks = dict(enumerate(looks or ()))

    def _look(self, core: int) -> dict[str, Any]:
        if core not in self._looks and self._started and not self.over:
            self._looks[core] = self._ask("look", core)
        return self._looks.get(core, {})

    def _ask(self, name: str, *arguments: object) -> Any:
        return self._child.ask(name, *arguments) if self._started else None
