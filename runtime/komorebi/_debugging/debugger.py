"""What `run.debug` returns."""

import os
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from komorebi import _card
from komorebi._base import arguments, chip
from komorebi._debugging import seats, units
from komorebi._debugging.builds import builds_of
from komorebi._debugging.chapters import Chapters, Subject
from komorebi._debugging.frames import Frame
from komorebi._debugging.legs import Leg, Legs, lines_at
from komorebi._debugging.seats import Seat
from komorebi._errors import KomorebiError
from komorebi._findings import Finding, SourceLine

_MOST_WATCHED_BYTES = 4096
_MOST_GROUPS_KEPT = 2


class Neighbour(NamedTuple):
    core: int
    cpu: str
    files: list[str]
    where: SourceLine | None


class Debugger:
    """One CPU of a replayed run, stopped before a line.

    It follows `cpu` on `core`, or for `cpu="thread"` an X280 `core` of `cluster`. Each move returns
    the new `where`, or None if it has come to the run's start or end instead.
    """

    reason: str
    """Why it is here: `"start"`, `"end"`, `"step"`, `"breakpoint"`, `"watch"` or `"finding"`."""
    finding: Finding | None
    """The finding that it opened at, if it did."""

    def __init__(
        self, subject: Subject, core: object, cpu: object, cluster: object, at_end: bool = False
    ) -> None:
        self._subject = subject
        self._chapters: dict[tuple[int, int | None], Chapters] = {}
        self._all_legs: dict[Seat, Legs] = {}
        self._breakpoints: set[SourceLine] = set()
        self._watches: dict[tuple[Seat, int], int] = {}

        # The likeliest: an error on the CPU that is asked for, any error, and then a warning.
        blames = subject.blames
        asked: dict[str, Any] = {"core": core, "cpu": cpu, "cluster": cluster}
        asked = {name: value for name, value in asked.items() if value is not None}

        def unlikeness(index: int) -> tuple[bool, bool]:
            seat = Seat.of(blames[index])
            differs = any(not np.array_equal(getattr(seat, k), v) for k, v in asked.items())
            return not blames[index].is_error, differs

        index = min(range(len(blames)), key=unlikeness, default=None)
        if index is not None and not blames[index].is_error and asked:
            index = None
        blamed = None if index is None else Seat.of(blames[index])
        if blamed and blamed.role not in subject.binaries:
            blamed = None
        self.finding = None if index is None else subject.finding(index)
        self._sit(seats.chosen(subject, core, cpu, cluster, blamed))
        if index is not None:
            self._go_to_finding(index, blamed == self._seat)
        elif at_end:
            self._go_to_edge(1)

    @property
    def core(self) -> int:
        """The number of the Tensix core, or of the X280 core within its cluster."""
        return self._seat.core

    @property
    def cpu(self) -> str:
        """`"reader"`, `"writer"`, `"unpack"`, `"math"`, `"pack"` or `"thread"`."""
        return self._seat.cpu

    @property
    def cluster(self) -> int | None:
        """A thread's cluster, and None on a Tensix core."""
        return self._seat.cluster

    @property
    def where(self) -> Frame:
        """The line that is about to run, and the call stack from there outwards."""
        return self._snapshot.innermost

    @property
    def stack(self) -> list[Frame]:
        """The learner's own functions that have not returned, inlined or not, innermost first."""
        return list(self.where)

    @property
    def variables(self) -> dict[str, Any]:
        """Those of `where`, and then the kernel's globals. None stands for no known value."""
        return {name: variable.value for name, variable in self._snapshot.variables.items()}

    @property
    def optimised(self) -> bool:
        """Whether it is in the optimised code here, which has lost some variables and lines."""
        return not self._leg.is_twin

    @property
    def cycles(self) -> int:
        """The modelled time of the CPU's last call or use of shared memory, on a trace's clock."""
        return int(self._leg.steps["time"][self._leg.stops[self._stop]])

    @property
    def buffers(self) -> dict[int, NDArray[Any]]:
        """Each buffer's pages, full or not, as `[pages, 32, 32]` or else `[pages, values]`."""
        subject, read = self._subject, self._snapshot.read
        return {
            one.index: units.pages_of(
                one, read(one.address, one.pages * one.page_bytes).data, subject.tensors
            )
            for one in subject.buffers
            if self.cluster is None
        }

    @property
    def full_pages(self) -> dict[int, list[int]]:
        """For each buffer, the pages that are pushed and not popped, the front one first."""
        history, buffers = self._leg.chapter.history, self._subject.buffers
        return {
            one.index: units.full_pages(one, history, self._moment)
            for one in buffers
            if self.cluster is None
        }

    @property
    def dest(self) -> NDArray[Any]:
        """The dest registers as `[registers, 32, 32]`: pack's half on pack, and else math's."""
        return units.dest(self._leg.chapter.history, self._moment, self.cpu == "pack")

    @property
    def neighbours(self) -> list[Neighbour]:
        """The CPUs of this core, or the cores of this cluster, and where each is at this moment.

        Each has its `core`, its `cpu`, its `files`, and a `where` that may be None.
        """
        found = []
        for seat in self._seat.neighbours(self._subject):
            binary = self._subject.binaries[seat.role]
            path, steps = self._leg.chapter.path(seat.track)
            step = int(np.searchsorted(steps["moment"], self._moment, "right")) - 1
            lines = lines_at(binary, path, steps, step) if step >= 0 else []
            where = self.where if seat == self._seat else next(iter(lines), None)
            found.append(Neighbour(seat.core, seat.cpu, list(binary.sources), where))
        return found

    @property
    def sources(self) -> Mapping[str, str]:
        """The text of the neighbours' files, as it was compiled."""
        binaries = (
            self._subject.binaries[one.role] for one in self._seat.neighbours(self._subject)
        )
        return {name: text for binary in binaries for name, text in binary.sources.items()}

    @property
    def cpus(self) -> list[str]:
        """The Tensix CPUs that have kernels."""
        return [cpu for role, cpu in enumerate(chip.CPUS) if role in self._subject.binaries]

    @property
    def cores(self) -> list[int]:
        """The Tensix cores that ran kernels."""
        return list(self._subject.cores) if self.cpus else []

    @property
    def clusters(self) -> list[int]:
        """The clusters that ran threads."""
        return seats.clusters_of(self._subject)

    @property
    def breakpoints(self) -> list[SourceLine]:
        """The lines that `forward` and `backward` stop at."""
        return sorted(self._breakpoints, key=lambda line: (line.file, line.line))

    def read(self, address: int, count: int = 1, dtype: DTypeLike = "uint32") -> NDArray[Any]:
        """Values of a numpy `dtype` in L1 or the CPU's own memory, or in a thread's."""
        kind = np.dtype(dtype)
        size = arguments.whole(count, "count", 1) * kind.itemsize
        data = self._snapshot.read(self._address(address, size), size).data
        return np.frombuffer(data, kind).copy()

    def break_at(self, file: str | os.PathLike[str], line: int) -> SourceLine:
        """Stop before this line, or before the next that has code on this CPU. Returns which."""
        number = arguments.whole(line, "line", 1)
        name = self._file(file)
        lines = builds_of(self._legs.binary).lines
        later = [one for one in lines if one.file == name and one.line >= number]
        if not later:
            raise KomorebiError(f"{name} has no code for {self.cpu} at line {number} or after it.")
        self._breakpoints.add(found := min(later, key=lambda one: one.line))
        return found

    def watch(self, address: int | str, size: int | None = None) -> None:
        """Stop where `size` bytes change, whoever changes them: by default a word, or the variable
        of that name. `forward` stops just after the change, and `backward` just before it.
        """
        if isinstance(address, str):
            variables = self._snapshot.variables
            if address not in variables:
                raise KomorebiError(f"{address!r} is not in scope, but {list(variables)} are.")
            _, place, usual = variables[address]
            if place is None:
                raise KomorebiError(f"{address!r} has no address here, so it cannot be watched.")
        else:
            place, usual = address, 4
        size = arguments.whole(usual if size is None else size, "size", 1, _MOST_WATCHED_BYTES)
        place, path = self._address(place, size), self._leg.path
        if isinstance(path, _card.TwinPath):
            place = path.real_address(place) or place
        self._watches[self._seat, place] = size

    def clear(self, file: str | os.PathLike[str] | None = None, line: int | None = None) -> None:
        """Remove the breakpoint at that line, or with no arguments every breakpoint and watch."""
        if file is None and line is None:
            self._breakpoints.clear()
            self._watches.clear()
        elif file is None or line is None:
            raise TypeError("clear takes a file and a line, or neither")
        else:
            given = SourceLine(str(file), line)
            same = [one for one in self._breakpoints if str(one) == str(given)]
            self._breakpoints.discard(same[0] if same else self.break_at(file, line))

    def has_code(self, file: str, line: int, cpu: str) -> bool:
        """Whether that CPU can stop on that line. A compute call may be one CPU's alone."""
        seat = seats.chosen(self._subject, None, cpu, None, self._seat)
        lines = builds_of(self._subject.binaries[seat.role]).lines
        return any((one.file, one.line) == (file, line) for one in lines)

    def step(self) -> Frame | None:
        """Go to the next line, into the learner's own functions too."""
        return self._step(1)

    def step_back(self) -> Frame | None:
        """Go to the line before."""
        return self._step(-1)

    def forward(self) -> Frame | None:
        """Go to the next breakpoint or change of a watch, or else to the end."""
        return self._run(1)

    def backward(self) -> Frame | None:
        """Go to the last breakpoint or change of a watch, or else to the start."""
        return self._run(-1)

    def switch(
        self, core: int | None = None, cpu: str | None = None, cluster: int | None = None
    ) -> Frame:
        """Follow another CPU from this moment, or another core from this time."""
        seat = seats.chosen(self._subject, core, cpu, cluster, self._seat)
        was, cycles = self._seat, self.cycles
        chapter, moment = self._leg.chapter.number, self._moment
        if seat != was:
            left = self._left | {was: (self._leg, self._stop, self.reason, moment)}
            self._sit(seat)
            if seat in left:
                self._go(*left[seat])
            elif seat.group == was.group:
                self._go_to_moment(chapter, moment)
            else:
                self._go_to_cycle(cycles)
            self._left = {one: place for one, place in left.items() if one.group in self._chapters}
        return self.where

    def __repr__(self) -> str:
        where = self.where
        return (
            f"<Debugger of {self._subject.name!r}, {self._seat}, at {where}: {where.text.strip()}>"
        )

    def _sit(self, seat: Seat) -> None:
        """At its first line. Nothing changes if it has none."""
        if seat.group not in self._chapters:
            self._chapters = dict([*self._chapters.items()][1 - _MOST_GROUPS_KEPT :])
            self._chapters[seat.group] = Chapters(self._subject, seat.core, seat.cluster)
        kept = {one: legs for one, legs in self._all_legs.items() if one.group in self._chapters}
        if seat not in kept:
            binary = self._subject.binaries[seat.role]
            kept[seat] = Legs(self._chapters[seat.group], seat.track, binary)
        self._all_legs = kept
        first = next(_legs_from(kept[seat], -1, 1), None)
        if first is None:
            raise KomorebiError(
                f"The {seat} has run none of its own lines. The virtual card moves only while the "
                "host waits for it, and an X280 core after the first only in a parallel call."
            )
        self._seat, self._legs = seat, kept[seat]
        self._go(first, 0, "start")

    def _go(self, leg: Leg, stop: int, reason: str, moment: int = 0) -> Frame:
        self._leg, self._stop, self.reason = leg, stop, reason
        # Where `switch` has left CPUs since the last move. A moment may span several lines.
        self._left: dict[Seat, tuple[Leg, int, str, int]] = {}
        self._moment = max(moment, int(leg.moments[stop]))
        self._snapshot = leg.snapshot(stop, self._moment)
        return self.where

    def _go_to_edge(self, direction: int) -> None:
        beyond = self._legs.last + 1 if direction > 0 else -1
        leg = next(_legs_from(self._legs, beyond, -direction))
        self._go(leg, *((len(leg.stops) - 1, "end") if direction > 0 else (0, "start")))

    def _go_to_moment(self, chapter: int, moment: int) -> None:
        """The line that the CPU was on then, with memory as it was then."""
        for leg in _legs_from(self._legs, chapter + 2, -1):
            is_then = leg.chapter.number == chapter
            begun = leg.steps["moment"][leg.stops]
            if stops := int(np.searchsorted(begun, moment, "right")) if is_then else len(begun):
                self._go(leg, stops - 1, "step", moment if is_then else 0)
                return

    def _go_to_cycle(self, cycle: int) -> None:
        for leg in _legs_from(self._legs, self._legs.chapters.at_cycle(cycle) + 2, -1):
            if len(earlier := np.flatnonzero(leg.steps["time"][leg.stops] <= cycle)):
                self._go(leg, int(earlier[-1]), "step")
                return

    def _go_to_finding(self, index: int, is_own: bool) -> None:
        if when := self._legs.chapters.when_found(index):
            self._go_to_moment(*when)
        else:
            self._go_to_edge(1)
        line = self.finding.where if self.finding else None
        # Some mistakes come to light only after their line has run.
        if is_own and line and self.where != line:
            hit = self._first_hit(self._leg, np.arange(self._stop)[::-1], {line}, {})
            legs = _legs_from(self._legs, self._leg.number, -1, {line})
            while hit is None and (leg := next(legs, None)):
                hit = self._first_hit(leg, np.arange(len(leg.stops))[::-1], {line}, {})
            if hit:
                self._go(*hit)
        self.reason = "finding"

    def _step(self, direction: int) -> Frame | None:
        if 0 <= self._stop + direction < len(self._leg.stops):
            return self._go(self._leg, self._stop + direction, "step")
        if leg := next(_legs_from(self._legs, self._leg.number, direction), None):
            return self._go(leg, 0 if direction > 0 else len(leg.stops) - 1, "step")
        self.reason = "end" if direction > 0 else "start"
        return None

    def _run(self, direction: int) -> Frame | None:
        lines, here = self._breakpoints, self._leg
        watched = {
            address: self._snapshot.read(address, size).data
            for (seat, address), size in self._watches.items()
            if seat == self._seat or (seat.group == self._seat.group and address < chip.L1_BYTES)
        }
        ahead = np.arange(len(here.stops))[self._stop :: direction]
        if self.reason != "start" or direction < 0:  # the first line may have a breakpoint
            ahead = ahead[1:]
        hit = self._first_hit(here, ahead, lines, watched)
        if hit is None and (lines or watched):
            legs = _legs_from(self._legs, here.number, direction, None if watched else lines)
            if watched and direction < 0:  # a replay goes forwards, so that is the quick order
                legs = _legs_from(self._legs, -1, 1, until=here.number)
            for leg in legs:
                stops = np.arange(len(leg.stops))[::direction]
                hit = self._first_hit(leg, stops, lines, watched) or hit
                if hit and not (watched and direction < 0):
                    break
        if hit:
            return self._go(*hit)
        self._go_to_edge(direction)
        return None

    def _first_hit(
        self, leg: Leg, stops: NDArray[Any], lines: set[SourceLine], watched: dict[int, bytes]
    ) -> tuple[Leg, int, str] | None:
        hit = None
        if len(on_lines := np.flatnonzero(leg.on_lines(lines)[stops])):
            stops = stops[: on_lines[0] + 1]
            hit = leg, int(stops[-1]), "breakpoint"
        for address, known in watched.items():
            if leg.holds(address, len(known)):
                at = leg.path.first_change(leg.stops[stops], leg.moments[stops], address, known)
                if at is not None:
                    stops = stops[: at + 1]
                    hit = leg, int(stops[-1]), "watch"
        return hit

    def _file(self, file: object) -> str:
        if not isinstance(file, str | os.PathLike):
            raise arguments.WrongKind(f"file must be a file's name, not {arguments.shown(file)}")
        own, given = self._legs.binary.sources, PurePath(file)
        named = [name for name in own if PurePath(name) == given]
        named = named or [name for name in own if PurePath(name).name == given.name]
        if len(named) != 1:
            raise KomorebiError(
                f"{str(given)!r} does not name one of the files of the {self._seat}, which are "
                f"{', '.join(own)}. For another CPU's file, call switch(cpu=...) first."
            )
        return named[0]

    def _address(self, address: object, size: int) -> int:
        number = arguments.whole(address, "address", 0, 2**64 - 1)
        if not self._leg.holds(number, size):
            parts = " and ".join(
                f"{one.start:#x} to {one.stop - 1:#x}" for one in self._leg.memory[:-3:-1]
            )
            raise KomorebiError(
                f"The {self._seat} does not have {size:,} bytes at {number:#x}. It has {parts}."
            )
        return number


def _legs_from(
    legs: Legs,
    start: int,
    direction: int,
    lines: set[SourceLine] | None = None,
    until: int | None = None,
) -> Iterator[Leg]:
    """Those after `start`, in that direction, that have a stop, and may have one on the lines."""
    number = start + direction
    while number >= 0 and number != until:
        # The first two are tried blind, so that opening a long run need not replay it all.
        if number > 1 and number > legs.last:
            if direction > 0:
                return
        elif (number <= 1 or legs.may_reach(number, lines)) and (leg := legs.get(number)):
            yield leg
        number += direction
