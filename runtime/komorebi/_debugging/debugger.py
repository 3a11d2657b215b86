"""What `run.debug` returns."""

import os
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from komorebi import _card
from komorebi._base import arguments
from komorebi._debugging import seats, units
from komorebi._debugging.builds import builds_of
from komorebi._debugging.chapters import Subject
from komorebi._debugging.cursor import Cursor, Watch
from komorebi._debugging.frames import Frame
from komorebi._debugging.legs import lines_at
from komorebi._debugging.seats import Seat
from komorebi._errors import KomorebiError
from komorebi._findings import Finding, SourceLine

_MOST_WATCHED_BYTES = 4096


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

    finding: Finding | None
    """The finding that it opened at, if it did."""

    def __init__(
        self, subject: Subject, core: object, cpu: object, cluster: object, at_end: bool = False
    ) -> None:
        self._subject = subject
        self._breakpoints: set[SourceLine] = set()
        self._watches: set[Watch] = set()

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
        if blamed and not subject.binary(blamed.core, blamed.role):
            blamed = None
        self.finding = None if index is None else subject.finding(index)
        self._cursor = cursor = Cursor(subject, seats.chosen(subject, core, cpu, cluster, blamed))
        if index is not None and self.finding:
            cursor.go_to_finding(index, self.finding.where if blamed == cursor.seat else None)
        elif at_end:
            cursor.go_to_edge(1)

    @property
    def core(self) -> int:
        """The number of the Tensix core, or of the X280 core within its cluster."""
        return self._cursor.seat.core

    @property
    def cpu(self) -> str:
        """`"reader"`, `"writer"`, `"unpack"`, `"math"`, `"pack"` or `"thread"`."""
        return self._cursor.seat.cpu

    @property
    def cluster(self) -> int | None:
        """A thread's cluster, and None on a Tensix core."""
        return self._cursor.seat.cluster

    @property
    def where(self) -> Frame:
        """The line that is about to run, and the call stack from there outwards."""
        return self._cursor.snapshot.innermost

    @property
    def reason(self) -> str:
        """Why: `"start"`, `"end"`, `"step"`, `"breakpoint"`, `"watch"` or `"finding"`."""
        return self._cursor.reason

    @property
    def stack(self) -> list[Frame]:
        """The learner's own functions that have not returned, inlined or not, innermost first."""
        return list(self.where)

    @property
    def variables(self) -> dict[str, Any]:
        """Those of `where`, and then the kernel's globals. None stands for no known value."""
        return {name: variable.value for name, variable in self._cursor.snapshot.variables.items()}

    @property
    def optimised(self) -> bool:
        """Whether it is in the optimised code here, which has lost some variables and lines."""
        return not self._cursor.leg.is_twin

    @property
    def cycles(self) -> int:
        """The modelled time of the CPU's last call or use of shared memory, on a trace's clock."""
        return self._cursor.cycles

    @property
    def buffers(self) -> dict[int, NDArray[Any]]:
        """Each buffer's pages, full or not, as `[pages, 32, 32]` or else `[pages, values]`."""
        subject, read = self._subject, self._cursor.snapshot.read
        return {
            one.index: units.pages_of(
                one, read(one.address, one.pages * one.page_bytes).data, subject.tensors
            )
            for one in subject.buffers(self.core)
            if self.cluster is None
        }

    @property
    def buffer_names(self) -> dict[int, str]:
        """Of the buffers that were given one."""
        return {one.index: one.name for one in self._subject.buffers(self.core) if one.name}

    @property
    def full_pages(self) -> dict[int, list[int]]:
        """For each buffer, the pages that are pushed and not popped, the front one first."""
        history, buffers = self._cursor.leg.chapter.history, self._subject.buffers(self.core)
        return {
            one.index: units.full_pages(one, history, self._cursor.moment)
            for one in buffers
            if self.cluster is None
        }

    @property
    def dest(self) -> NDArray[Any]:
        """The dest registers as `[registers, 32, 32]`: pack's half on pack, and else math's."""
        return units.dest(self._cursor.leg.chapter.history, self._cursor.moment, self.cpu == "pack")

    @property
    def neighbours(self) -> list[Neighbour]:
        """The CPUs of this core, or the cores of this cluster, and where each is at this moment.

        Each has its `core`, its `cpu`, its `files`, and a `where` that may be None.
        """
        found = []
        for seat in self._cursor.seat.neighbours(self._subject):
            binary = seat.binary(self._subject)
            path, steps = self._cursor.leg.chapter.path(seat.track)
            step = int(np.searchsorted(steps["moment"], self._cursor.moment, "right")) - 1
            lines = lines_at(binary, path, steps, step) if step >= 0 else []
            where = self.where if seat == self._cursor.seat else next(iter(lines), None)
            found.append(Neighbour(seat.core, seat.cpu, list(binary.sources), where))
        return found

    @property
    def sources(self) -> Mapping[str, str]:
        """The text of the neighbours' files, as it was compiled."""
        binaries = (
            one.binary(self._subject) for one in self._cursor.seat.neighbours(self._subject)
        )
        return {name: text for binary in binaries for name, text in binary.sources.items()}

    @property
    def cpus(self) -> list[str]:
        """The Tensix CPUs that have kernels."""
        return seats.cpus_of(self._subject, self.core)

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
        """Numbers in L1 or the CPU's own memory, or in a thread's. `dtype` is one of numpy's, or
        `"bfloat16"`.
        """
        if isinstance(dtype, str) and dtype == "bfloat16":
            return (self.read(address, count, "uint16").astype(np.uint32) << 16).view(np.float32)
        if (kind := np.dtype(dtype)).kind not in "biuf":
            raise ValueError(f"dtype must be a type of number, not {arguments.shown(dtype)}")
        size = arguments.whole(count, "count", 1) * kind.itemsize
        data = self._cursor.snapshot.read(self._address(address, size), size).data
        return np.frombuffer(data, kind).copy()

    def break_at(self, file: str | os.PathLike[str], line: int) -> SourceLine:
        """Stop before this line, or before the next that has code on this CPU. Returns which."""
        number = arguments.whole(line, "line", 1)
        name = self._file(file)
        lines = builds_of(self._cursor.legs.binary).lines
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
            variables = self._cursor.snapshot.variables
            if address not in variables:
                raise KomorebiError(f"{address!r} is not in scope, but {list(variables)} are.")
            _, place, usual, life = variables[address]
            if place is None:
                raise KomorebiError(f"{address!r} has no address here, so it cannot be watched.")
        else:
            place, usual, life = address, 4, None
        size = arguments.whole(usual if size is None else size, "size", 1, _MOST_WATCHED_BYTES)
        place, path = self._address(place, size), self._cursor.leg.path
        if isinstance(path, _card.TwinPath):
            place = path.real_address(place) or place
        self._watches.add(Watch(self._cursor.seat, place, size, life))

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
        seat = seats.chosen(self._subject, None, cpu, None, self._cursor.seat)
        lines = builds_of(seat.binary(self._subject)).lines
        return any((one.file, one.line) == (file, line) for one in lines)

    def step(self) -> Frame | None:
        """Go to the next line, into the learner's own functions too."""
        return self._cursor.step(1)

    def step_back(self) -> Frame | None:
        """Go to the line before."""
        return self._cursor.step(-1)

    def forward(self) -> Frame | None:
        """Go to the next breakpoint or change of a watch, or else to the end."""
        return self._cursor.run(1, self._breakpoints, self._watches)

    def backward(self) -> Frame | None:
        """Go to the last breakpoint or change of a watch, or else to the start."""
        return self._cursor.run(-1, self._breakpoints, self._watches)

    def switch(
        self, core: int | None = None, cpu: str | None = None, cluster: int | None = None
    ) -> Frame:
        """Follow another CPU from this moment, or another core from this time."""
        self._cursor.switch(seats.chosen(self._subject, core, cpu, cluster, self._cursor.seat))
        return self.where

    def __repr__(self) -> str:
        name, seat, where = self._subject.name, self._cursor.seat, self.where
        return f"<Debugger of {name!r}, {seat}, at {where}: {where.text.strip()}>"

    def _file(self, file: object) -> str:
        if not isinstance(file, str | os.PathLike):
            raise arguments.WrongKind(f"file must be a file's name, not {arguments.shown(file)}")
        seat, own, given = self._cursor.seat, self._cursor.legs.binary.sources, PurePath(file)
        named = [name for name in own if PurePath(name) == given]
        named = named or [name for name in own if PurePath(name).name == given.name]
        if len(named) != 1:
            raise KomorebiError(
                f"{str(given)!r} does not name one of the files of the {seat}, which are "
                f"{', '.join(own)}. For another CPU's file, call switch(cpu=...) first."
            )
        return named[0]

    def _address(self, address: object, size: int) -> int:
        number = arguments.whole(address, "address", 0, 2**64 - 1)
        seat, leg = self._cursor.seat, self._cursor.leg
        if not leg.holds(number, size):
            shared = leg.memory[-1]
            raise KomorebiError(
                f"The {seat} does not have {size:,} bytes at {number:#x}. Besides its own "
                f"variables, it has the addresses from {shared.start:#x} to {shared.stop - 1:#x}."
            )
        return number
