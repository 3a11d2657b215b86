"""One CPU's way through a run, as legs of stops.

Leg 0 is as much as its twin could follow. Leg n is the rest of chapter n - 1, as the card ran it.
"""

import functools
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from komorebi import _card
from komorebi._base import chip
from komorebi._debugging.builds import builds_of
from komorebi._debugging.chapters import Chapter, Chapters, steps_of
from komorebi._debugging.frames import Life, Snapshot
from komorebi._debugging.source_map import SourceMap
from komorebi._findings import SourceLine
from komorebi._toolchain.binary import Binary, KernelBinary

_MOST_KEPT = 2


class Leg:
    """`stops` are among the path's `steps`. If it is the last, it shows how the run ended."""

    def __init__(
        self,
        number: int,
        chapter: Chapter,
        path: _card.Path,
        source: SourceMap,
        stops: NDArray[np.uint32],
        memory: list[range],
        is_last: bool,
    ) -> None:
        self.number = number
        self.chapter = chapter
        self.path = path
        self.memory = memory
        self.steps = steps_of(path)
        self._source = source
        if is_last and len(self.steps):
            last = len(self.steps) - 1
            lines = self._lines_at(last)
            if lines and not (len(stops) and lines == self._lines_at(stops[-1])):
                stops = np.append(stops, np.uint32(last))
        self.stops = stops
        self.moments = self.steps["moment"][stops]
        if is_last and len(stops):
            self.moments[-1] = chapter.history.end

    @property
    def is_twin(self) -> bool:
        return isinstance(self.path, _card.TwinPath)

    def holds(self, address: int, count: int) -> bool:
        return any(address in part and address + count <= part.stop for part in self.memory)

    def on_lines(self, lines: Collection[SourceLine]) -> NDArray[np.bool_]:
        """For each stop, whether it is on one of them."""
        source = self._source
        numbers = source.line_numbers[source.index_of(self.steps["pc"][self.stops])]
        return np.isin(numbers, [source.lines.get(line, -1) for line in lines])

    def within(self, life: Life) -> NDArray[np.bool_]:
        """For each stop, whether that local exists there."""
        if life.source is not self._source:
            return np.zeros(len(self.stops), np.bool_)
        own = np.flatnonzero(self.steps["depth"] <= life.depth)
        # Under a call it is as at that call, which may have been made in an earlier chapter.
        steps = self.steps[own]
        exists = (steps["depth"] == life.depth) & self._source.holds(life.scope, steps["pc"])
        return np.append(True, exists)[np.searchsorted(own, self.stops, "right")]

    def snapshot(self, stop: int, moment: int) -> Snapshot:
        step = int(self.stops[stop])
        return Snapshot(self.path, self._source, self.steps, step, moment, self.memory)

    def _lines_at(self, step: Any) -> list[SourceLine]:
        pcs = [int(self.steps["pc"][step]), *self.path.callers(int(step))]
        return [spot.line for pc in pcs for spot in self._source.spots(pc)]


class Legs:
    def __init__(self, chapters: Chapters, track: int, binary: Binary) -> None:
        self.chapters = chapters
        self.track = track
        self.binary = binary
        self._builds = builds_of(binary)
        self._kept: dict[int, Leg] = {}

    @property
    def last(self) -> int:
        return 0 if self._twin[1] is None else self.chapters.count

    def get(self, number: int) -> Leg | None:
        """None if it has no stop."""
        twin, covered = self._twin
        if number == 0 or covered is None:
            return twin if number == 0 else None
        if number not in self._kept:
            if (chapter := self.chapters.get(number - 1)) is None:
                return None
            self._kept = dict([*self._kept.items()][1 - _MOST_KEPT :])
            self._kept[number] = self._real(chapter, covered if number == 1 else 0)
        return self._kept[number] if len(self._kept[number].stops) else None

    def may_reach(self, number: int, lines: Collection[SourceLine] | None) -> bool:
        """Whether that leg may have a stop on one of them, or on any. It needs no replay."""
        if number == 0:
            return True
        source = self._builds.real
        reached = self.chapters.reached(number - 1, self.track)[: len(source.line_numbers)]
        numbers = source.line_numbers[reached]
        if lines is None:
            return bool(numbers.any()) or number == self.last
        return bool(np.isin(numbers, [source.lines.get(line, -1) for line in lines]).any())

    @functools.cached_property
    def _twin(self) -> tuple[Leg | None, int | None]:
        """Its leg, and how many real steps that stands for. None for all of them."""
        chapter = self.chapters.get(0)
        path = chapter and self._builds.follow_twin(chapter.history, self.track)
        source = self._builds.twin
        if not (chapter and path and source):
            return None, 0
        real, steps = chapter.path(self.track)
        is_whole = chapter.history.ends_run and path.real_steps == len(steps)
        if path.arrives:
            own = steps_of(path)
            pcs = [int(own["pc"][-1]), *path.callers(len(own) - 1)]
            lines = [spot.line for pc in pcs for spot in source.spots(pc)]
            is_whole = lines[:1] == lines_at(self.binary, real, steps, len(steps) - 1)[:1]
        stops = np.frombuffer(path.stops(), np.uint32)
        if not is_whole:
            stops = stops[stops < path.checked_steps]
            _ = self._builds.real  # now, so that no step has to wait for the compiler
        memory = [range(*path.twin_own), *self._memory(chapter)]
        leg = Leg(0, chapter, path, source, stops, memory, is_whole)
        return leg if len(leg.stops) else None, None if is_whole else path.real_steps

    def _real(self, chapter: Chapter, first: int) -> Leg:
        (path, steps), source = chapter.path(self.track), self._builds.real
        if chapter.number and len(steps):  # it may begin in a line that has had its stop
            index = source.index_of(int(steps["pc"][0]))
            first = int(source.line_numbers[index] == source.line_numbers[index - 1])
        path.find_stops(source.code_base, source.in_source.tobytes())
        stops = np.frombuffer(path.stops(), np.uint32)
        memory, is_last = self._memory(chapter), chapter.history.ends_run
        return Leg(
            chapter.number + 1, chapter, path, source, stops[stops >= first], memory, is_last
        )

    def _memory(self, chapter: Chapter) -> list[range]:
        base = 0 if isinstance(self.binary, KernelBinary) else chip.THREAD_IMAGE_BASE
        own = range(*chapter.path(self.track)[0].own)
        return [own, range(base, base + chapter.history.shared_bytes)]


def lines_at(binary: Binary, path: _card.Path, steps: NDArray[Any], step: int) -> list[SourceLine]:
    """Of a path as the card ran it, with no need of another build."""
    return binary.lines_of([int(steps["pc"][step]), *path.callers(step)])
