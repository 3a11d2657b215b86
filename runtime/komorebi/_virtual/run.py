"""A run on the virtual card, with its sites turned into source lines."""

import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np

from komorebi import _card
from komorebi._backend import Command, CpuState, Failure, Settings
from komorebi._base import chip, rules
from komorebi._debugging.chapters import Blame, Subject
from komorebi._debugging.debugger import Debugger
from komorebi._findings import Finding, RaceAccess, Related, SourceLine, identity_of, merged
from komorebi._tracing.profile import Profile
from komorebi._tracing.recording import EVENT, Events, TracedTensor, with_buffer_names
from komorebi._tracing.trace import Trace
from komorebi._virtual import profiling
from komorebi._virtual.origins.past import EarlierRun, VirtualPast
from komorebi._virtual.parts import Parts
from komorebi._virtual.prints import Printer
from komorebi._virtual.replay import Record, Replay
from komorebi._virtual.sites import Sites
from komorebi._virtual.threads import VirtualThreads

# About a millisecond of work, after which Python can see Ctrl-C and its timeout.
_EFFORT = 500_000
_EFFORT_A_SECOND = 1000 * _EFFORT

_Place = tuple[int, int, int, int]  # core, role, site and time


@dataclass(frozen=True)
class _StoppedAtFinding:
    """How a strict run or a rehearsal fails where the card itself would have gone on."""

    cores: list[int]
    timed_out: bool = False
    command: None = None


class VirtualRun:
    card = "virtual"
    remark = states_heading = ""
    missed_deadline = False

    def __init__(
        self,
        name: str,
        machine: _card.Machine,
        lock: threading.RLock,
        parts: Parts,
        l1_end: int,
        tensors: list[TracedTensor],
        threads: VirtualThreads | None,
        settings: Settings,
    ) -> None:
        self.threads = threads
        self._name = name
        self._machine = machine
        self._lock = lock
        self._parts = parts
        self._settings = settings
        self._is_strict = settings.strict
        self.l1_end = l1_end
        self.tensors = tensors
        self.host_writes: dict[int, bool] = {}  # between the run before and this
        self._printer = Printer()
        self._sites = Sites(machine, parts.images, lock)
        self.record = Record(machine.journal, parts, tensors, lock)
        self._findings: list[Finding] = []
        self._findings_seen = 0
        self._unmodelled: Finding | None = None
        self._ended: list[_card.Command] = []
        self.over = False
        self.failure: Failure | None = None

    @property
    def cycles(self) -> int:
        return self._machine.now

    def stopwatch(self) -> float:
        return self._machine.effort_spent / _EFFORT_A_SECOND

    def past(self) -> VirtualPast:
        return VirtualPast(
            [EarlierRun(self.record, self.record.turns)], self.tensors, self.host_writes
        )

    def replay(self) -> Replay:
        return self.record.replay()

    def debug(self, core: object, cpu: object, cluster: object, at_end: bool = False) -> Debugger:
        record = self.record
        with self._lock:
            journal, rows, known = record.journal(), self._machine.findings_from(0), self.findings()

        def finding(index: int) -> Finding:
            own = self._finding(*rows[index])
            return next(one for one in known if identity_of(one) == identity_of(own))

        subject = Subject(
            self._name,
            journal,
            self._lock,
            self._parts.binary,
            self._settings.cores,
            self._parts.buffers,
            tuple(record.tensors),
            [Blame(is_error, *place[:2]) for _, is_error, place, _, _ in rows],
            finding,
        )
        return Debugger(subject, core, cpu, cluster, at_end)

    def submit(
        self,
        handler: int,
        group: tuple[int, int],
        words: list[int],
        exclusive: bool,
        result: bool,
        queued: bool,
    ) -> int:
        with self._lock:
            return self._machine.submit(handler, *group, words, exclusive, result, queued)

    def expect(self, handles: Collection[int], every: bool) -> None:
        """It stops at every command's end, so it need not know."""

    def advance(self, waiting: bool, cycles: int | None = None) -> list[_card.Command] | None:
        with self._lock:
            if self.over:
                return self._ended or None
            machine = self._machine
            until = _card.NEVER if cycles is None else machine.now + cycles
            busy = machine.advance(_EFFORT, waiting, until)
            outlived = self.threads and not machine.over and self.threads.outlive_failure()
            self.failure = None if outlived else machine.failure
            if printed := machine.take_printed():
                self._printer.show(printed)
            if machine.prints_dropped:
                self._printer.say_dropped()
            if self._is_strict and not machine.failure and (found := self.findings()):
                self.stop_at(found)
                return self._ended
            machine.move_ended(self._ended)
            if machine.over:
                self.abort()
            return self._ended if busy or self._ended else None

    def stop_at(self, findings: list[Finding]) -> None:
        """End the run as a failure. What the compiler found names no core, and is on them all."""
        in_kernels = (one.cores or self._settings.cores for one in findings if one.cpu in chip.CPUS)
        self.failure = _StoppedAtFinding([core for cores in in_kernels for core in cores])
        self.abort()

    def saw(self, handles: Iterable[int]) -> None:
        with self._lock:
            for handle in handles:
                self._machine.saw(handle)

    def stop(self) -> None:
        with self._lock:
            if self.threads:
                self.threads.request_stop(self.threads.runs)
            self._machine.stop()

    def abort(self) -> None:
        if self.threads:
            self.threads.finish()
        self.record.close()
        self.over = True
        self._printer.flush()

    def in_flight(self, handle: int) -> Command | None:
        with self._lock:
            return self._machine.in_flight(handle)

    def reports(self, core: int) -> int:
        with self._lock:
            return self._machine.reports_of(core)

    def buffer_fill(self, core: int) -> dict[int, tuple[int, int]]:
        with self._lock:
            full = self._machine.full_pages
            return {
                one.index: (full(core, one.index), one.pages) for one in self._parts.buffers(core)
            }

    def cpu_state(self, core: int, cpu: str) -> CpuState:
        with self._lock:
            state, wait, site, sequence, taken, gave_up, index = self._machine.cpu_state(
                core, chip.CPUS.index(cpu)
            )
        waits = None if wait == "none" else wait
        buffer = index if wait in ("room", "data") else None
        return CpuState(state, waits, self._sites.line(site), sequence, taken, gave_up, buffer)

    def thread_places(self) -> list[tuple[int, int, bool, SourceLine | None]]:
        places = self.threads.places() if self.threads else []
        return [
            (cluster, core, waits, self._sites.line(site)) for cluster, core, waits, site in places
        ]

    def start_with(self, findings: list[Finding]) -> None:
        """Those that were known before it ran."""
        self._findings = findings

    def findings(self) -> list[Finding]:
        with self._lock:
            if fresh := self._machine.findings_from(self._findings_seen):
                found = [self._finding(*row) for row in fresh]
                pairs = zip(fresh, found, strict=True)
                unmodelled = (finding for row, finding in pairs if rules.is_unmodelled(row[0]))
                self._unmodelled = self._unmodelled or next(unmodelled, None)
                self._findings = merged([*self._findings, *found])
                self._findings_seen += len(fresh)
            return self._findings

    def unmodelled(self) -> Finding | None:
        """The first finding that is no mistake of the kernel's, but a gap in the virtual card."""
        self.findings()
        return self._unmodelled

    def trace(self) -> Trace:
        with self._lock:
            rows, contents, truncated = self._machine.trace()
            sites = [self._sites.line(site) for site in range(self._machine.site_count)]
        events = np.frombuffer(rows, EVENT)
        order = np.argsort(events["time"], kind="stable")
        moved_to = np.empty_like(order)
        moved_to[order] = np.arange(len(order))
        events, parts = events[order], self._parts.traced
        return Trace(
            card="virtual",
            program=self._name,
            events=events,
            kinds=_card.EVENT_KINDS,
            waits=_card.WAIT_KINDS,
            sites=sites,
            sources=self._parts.sources(),
            kernels=parts[0].kernels,
            buffers=parts[0].buffers,
            tensors=tuple(self.tensors),
            findings=tuple(self.findings()),
            contents={int(moved_to[row]): pages for row, pages in contents.items()},
            truncated=truncated,
            message_slots=self._settings.message_slots,
            zone_names=self._name_zones(events),
            parts=parts if len(parts) > 1 else (),
        )

    def profile(self, core: int | None) -> Profile:
        with self._lock:
            replay = self.replay()
            profiler = _card.Profiler(replay.native, self._machine)
        replay.finish()
        tallies = profiler.result(core)
        rows, use = profiling.rows_of(tallies, replay.sites), profiling.use_of(tallies)
        return Profile(
            self._name, tuple(tallies.cores), tallies.cycles, rows, use, self._parts.sources()
        )

    def _name_zones(self, events: Events) -> tuple[str, ...]:
        """The card gives the address of each zone's name. This puts its number in `index`."""
        rows = np.flatnonzero(events["kind"] == _card.EVENT_KINDS.index("zone"))
        # A site belongs to one binary, and so does the address.
        keys = events["site"][rows].astype(np.int64) << 32 | events["address"][rows]
        distinct, which = np.unique(keys, return_inverse=True)
        places = (divmod(key, 2**32) for key in distinct.tolist())
        names = [self._sites.binary(site).string_at(address) for site, address in places]
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        events["index"][rows] = np.take([numbers[name] for name in names], which)
        return tuple(numbers)

    def _finding(
        self,
        rule: str,
        is_error: bool,
        place: _Place,
        message: str,
        related: list[tuple[int, str, _Place | None]],
    ) -> Finding:
        own = self._access(*place)
        others = [self._access(*access) for _, _, access in related if access]
        return rules.finding(
            rule,
            with_buffer_names(message, self._parts.buffers(place[0])),
            "error" if is_error else "warning",
            where=own.where,
            callers=tuple(self._sites.stack(place[2])[1:]),
            cores=own.cores,
            cpu=own.cpu,
            related=tuple(
                Related(note, self._access(*access).where if access else self._sites.line(site))
                for site, note, access in related
            ),
            accesses=(own, others[0]) if others else (),
        )

    def _access(self, core: int, role: int, site: int, time: int) -> RaceAccess:
        binary = self._parts.binary(core, role)
        where = self._sites.line(site) or (binary.main_line() if binary else None)
        time = self._machine.now if time == _card.NEVER else time
        if (cluster := role - len(chip.CPUS)) > 0:
            return RaceAccess(where, chip.x280_name(cluster, core), None, time, ())
        return RaceAccess(where, chip.CPUS[role], core, time, (core,))
