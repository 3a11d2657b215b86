"""Where a debugger is in a run, and how it gets elsewhere. A direction is 1 or -1."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from komorebi._base import chip
from komorebi._debugging.chapters import Chapters, Subject
from komorebi._debugging.frames import Frame, Life, Snapshot
from komorebi._debugging.legs import Leg, Legs
from komorebi._debugging.seats import Seat
from komorebi._errors import KomorebiError
from komorebi._findings import SourceLine

_MOST_GROUPS_KEPT = 2
_NEAR_STOPS = 10_000


class Watch(NamedTuple):
    """On so many bytes of a CPU's memory. It has a `life` if they are a local's."""

    seat: Seat
    address: int
    size: int
    life: Life | None


class Cursor:
    """It is at a `stop` of a `leg`, and sees shared memory as it was at `moment`."""

    seat: Seat
    legs: Legs
    leg: Leg
    stop: int
    moment: int
    reason: str
    snapshot: Snapshot

    def __init__(self, subject: Subject, seat: Seat) -> None:
        self._subject = subject
        self._chapters: dict[tuple[int, int | None], Chapters] = {}
        self._all_legs: dict[Seat, Legs] = {}
        # Where `switch` has left CPUs since the last move. A moment may span several lines.
        self._left: dict[Seat, tuple[Leg, int, str, int]] = {}
        self._sit(seat)

    @property
    def cycles(self) -> int:
        return int(self.leg.steps["time"][self.leg.stops[self.stop]])

    def switch(self, seat: Seat) -> None:
        was, cycles = self.seat, self.cycles
        chapter, moment = self.leg.chapter.number, self.moment
        if seat != was:
            left = self._left | {was: (self.leg, self.stop, self.reason, moment)}
            self._sit(seat)
            if seat in left:
                self._go(*left[seat])
            elif seat.group == was.group:
                self._go_to_moment(chapter, moment)
            else:
                self._go_to_cycle(cycles)
            self._left = {one: place for one, place in left.items() if one.group in self._chapters}

    def _sit(self, seat: Seat) -> None:
        """At its first line. Nothing changes if it has none."""
        if seat.group not in self._chapters:
            self._chapters = dict([*self._chapters.items()][1 - _MOST_GROUPS_KEPT :])
            self._chapters[seat.group] = Chapters(self._subject, seat.core, seat.cluster)
        kept = {one: legs for one, legs in self._all_legs.items() if one.group in self._chapters}
        if seat not in kept:
            binary = seat.binary(self._subject)
            kept[seat] = Legs(self._chapters[seat.group], seat.track, binary)
        self._all_legs = kept
        first = next(_legs_from(kept[seat], -1, 1), None)
        if first is None:
            raise KomorebiError(
                f"The {seat} has run none of its own lines. The virtual card moves only while the "
                "host waits for it, and an X280 core after the first only in a parallel call."
            )
        self.seat, self.legs = seat, kept[seat]
        self._go(first, 0, "start")

    def _go(self, leg: Leg, stop: int, reason: str, moment: int = 0) -> Frame:
        self.leg, self.stop, self.reason = leg, stop, reason
        self._left = {}
        # The replay that steps back would need is done with this move, which has had one anyway.
        if reason in ("end", "finding") and stop < _NEAR_STOPS and leg.number > 1:
            self.legs.get(leg.number - 1)
        self.moment = max(moment, int(leg.moments[stop]))
        self.snapshot = leg.snapshot(stop, self.moment)
        return self.snapshot.innermost

    def go_to_edge(self, direction: int) -> None:
        beyond = self.legs.last + 1 if direction > 0 else -1
        leg = next(_legs_from(self.legs, beyond, -direction))
        self._go(leg, *((len(leg.stops) - 1, "end") if direction > 0 else (0, "start")))

    def _go_to_moment(self, chapter: int, moment: int) -> None:
        """The line that the CPU was on then, with memory as it was then."""
        for leg in _legs_from(self.legs, chapter + 2, -1):
            is_then = leg.chapter.number == chapter
            begun = leg.steps["moment"][leg.stops]
            if stops := int(np.searchsorted(begun, moment, "right")) if is_then else len(begun):
                self._go(leg, stops - 1, "step", moment if is_then else 0)
                return

    def _go_to_cycle(self, cycle: int) -> None:
        for leg in _legs_from(self.legs, self.legs.chapters.at_cycle(cycle) + 2, -1):
            if len(earlier := np.flatnonzero(leg.steps["time"][leg.stops] <= cycle)):
                self._go(leg, int(earlier[-1]), "step")
                return

    def go_to_finding(self, index: int, line: SourceLine | None) -> None:
        """`line` is the finding's, if it is this CPU's."""
        if when := self.legs.chapters.when_found(index):
            self._go_to_moment(*when)
        else:
            self.go_to_edge(1)
        # Some mistakes come to light only after their line has run.
        if line and self.snapshot.innermost != line:
            hit = self._first_hit(self.leg, np.arange(self.stop)[::-1], {line}, {})
            legs = _legs_from(self.legs, self.leg.number, -1, {line})
            while hit is None and (leg := next(legs, None)):
                hit = self._first_hit(leg, np.arange(len(leg.stops))[::-1], {line}, {})
            if hit:
                self._go(*hit)
        self._go(self.leg, self.stop, "finding", self.moment)

    def step(self, direction: int) -> Frame | None:
        if 0 <= self.stop + direction < len(self.leg.stops):
            return self._go(self.leg, self.stop + direction, "step")
        if leg := next(_legs_from(self.legs, self.leg.number, direction), None):
            return self._go(leg, 0 if direction > 0 else len(leg.stops) - 1, "step")
        self.reason = "end" if direction > 0 else "start"
        return None

    def run(
        self, direction: int, lines: set[SourceLine], watches: Collection[Watch]
    ) -> Frame | None:
        here = self.leg
        watched = {
            one: self.snapshot.read(one.address, one.size).data
            for one in watches
            if self._sees(one)
        }
        ahead = np.arange(len(here.stops))[self.stop :: direction]
        # The first line, or the last, may have a breakpoint.
        if self.reason != ("start" if direction > 0 else "end"):
            ahead = ahead[1:]
        hit = self._first_hit(here, ahead, lines, watched)
        if hit is None and (lines or watched):
            legs = _legs_from(self.legs, here.number, direction, None if watched else lines)
            if watched and direction < 0:  # a replay goes forwards, so that is the quick order
                legs = _legs_from(self.legs, -1, 1, until=here.number)
            for leg in legs:
                stops = np.arange(len(leg.stops))[::direction]
                hit = self._first_hit(leg, stops, lines, watched) or hit
                if hit and not (watched and direction < 0):
                    break
        if hit:
            return self._go(*hit)
        self.go_to_edge(direction)
        return None

    def _sees(self, watch: Watch) -> bool:
        """A core's CPUs share its L1, and a cluster's cores all but their locals."""
        is_shared = not watch.life and (self.seat.cluster or watch.address < chip.L1_BYTES)
        return watch.seat == self.seat or (bool(is_shared) and watch.seat.group == self.seat.group)

    def _first_hit(
        self, leg: Leg, stops: NDArray[Any], lines: set[SourceLine], watched: Mapping[Watch, bytes]
    ) -> tuple[Leg, int, str] | None:
        hit = None
        if len(on_lines := np.flatnonzero(leg.on_lines(lines)[stops])):
            stops = stops[: on_lines[0] + 1]
            hit = leg, int(stops[-1]), "breakpoint"
        for watch, known in watched.items():
            if (at := _first_change(leg, stops, watch, known)) is not None:
                stops = stops[: at + 1]
                hit = leg, int(stops[-1]), "watch"
        return hit


def _first_change(leg: Leg, stops: NDArray[Any], watch: Watch, known: bytes) -> int | None:
    """Its index among those stops. What others keep in a local's place is no change of it."""
    if not leg.holds(watch.address, watch.size):
        return None
    indices = np.flatnonzero(leg.within(watch.life)[stops]) if watch.life else np.arange(len(stops))
    steps, moments = leg.stops[stops[indices]], leg.moments[stops[indices]]
    while (at := leg.path.first_change(steps, moments, watch.address, known)) is not None:
        snapshot = leg.snapshot(int(stops[indices[at]]), int(moments[at]))
        if not watch.life or snapshot.shows(watch.address):
            return int(indices[at])
        indices, steps, moments = indices[at + 1 :], steps[at + 1 :], moments[at + 1 :]
    return None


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
