"""One core's lanes for the Timeline, with those of the X280 cores, and what sets their pace."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from komorebi import Trace
from komorebi.analysis import Lane, Zone, lanes_of, waits_for, x280_core, x280_lanes_of
from komorebi_widgets import _chip
from komorebi_widgets._data.lane_notes import MOST_NOTES, Messages, zones_between
from komorebi_widgets._view import Json
from komorebi_widgets._words import counted, named, x280_name

MOST_STRETCHES = 1000
BINS = 400
_PIPELINE_ORDER = ("reader", "unpack", "math", "pack", "writer")
# These waits are a CPU's own doing. In all others it is held up by another CPU.
_OWN_WAITS = ("reads", "writes", "flush", "atomics", "spin")
_BUSY = ("working", "own")
_STYLES = {"room": "room", "data": "data", **dict.fromkeys(_OWN_WAITS, "own")}
_ABOUT_AS_BUSY = 0.9


class _CpuLane:
    """A lane whose stretches are sorted into activities, such as waiting for one buffer."""

    def __init__(self, trace: Trace, lane: Lane, shown: int, zones: Sequence[Zone] = ()) -> None:
        core, cpu = int(lane.events["core"][0]), int(lane.events["cpu"][0])
        self.x280 = x280_core(core) if core >= _chip.CORES else None
        self.name = x280_name(*self.x280) if self.x280 else trace.cpus[cpu]
        self.lane = lane
        self.zones = [zone for zone in zones if zone.cpu == self.name]
        self.messages = Messages(trace, core, cpu, shown)
        waits = lane.events["peer"].astype(np.int64) << 32 | lane.events["index"]
        keys = np.where(lane.states == Lane.WAITING, waits, -1 - lane.states.astype(np.int64))
        distinct, positions = np.unique(keys, return_inverse=True)
        described = [_activity(trace, cpu, key) for key in distinct.tolist()]
        self.activities = list(dict.fromkeys(described))
        self.doing = np.array([self.activities.index(each) for each in described])[positions]
        self.totals = np.bincount(self.doing, np.diff(lane.times))

    @property
    def is_busy(self) -> NDArray[np.bool_]:
        """For each stretch."""
        return np.take([style in _BUSY for style, _ in self.activities], self.doing)

    @property
    def is_long(self) -> bool:
        notes = max(len(self.zones), len(self.messages.events))
        return len(self.doing) > MOST_STRETCHES or notes > MOST_NOTES

    @cached_property
    def busy(self) -> float:
        return float(np.diff(self.lane.times)[self.is_busy].sum())

    def overlap(self, other: "_CpuLane") -> float:
        """The cycles in which both are busy."""
        shared = self.lane.time_in(self.is_busy, other.lane.times.astype(np.float64))
        return float(shared[other.is_busy].sum())

    def chief_activity(self) -> str:
        pairs = zip(self.totals.tolist(), self.activities, strict=True)
        busy = ((total, text) for total, (style, text) in pairs if style in _BUSY)
        return max(busy, default=(0, "working"))[1].replace("waits", "waiting")


class CoreLanes:
    """A core that uses its port gets its server's lane. Any other gets every X280 core's."""

    def __init__(self, trace: Trace, core: int) -> None:
        self._trace, self.core = trace, core
        zones = trace.zones(core)
        own = [_CpuLane(trace, lane, core, zones) for lane in lanes_of(trace, core).values()]
        own.sort(key=lambda each: _PIPELINE_ORDER.index(each.name))
        threads = x280_lanes_of(trace)
        peers = trace.select("ask", "tell", "receive", core=core)["peer"]
        server = threads.get(x280_core(peers[0])) if len(peers) and own else None
        spanning = [each.lane for each in own] + ([] if server else [*threads.values()])
        first, last = _span(spanning, zones)
        self.first_cycle, self.cycles = first, last - first
        self.origin = first  # the cycle that is drawn at time 0
        self._server = server and _CpuLane(trace, _within(server, first, last), core)
        others = [] if server else [_CpuLane(trace, lane, core) for lane in threads.values()]
        self._rivals = own + others
        self._lanes = self._rivals + ([self._server] if self._server else [])
        self.is_long = any(each.is_long for each in self._lanes)
        # A server that is busy with other cores sets this one's pace only if this one waits for it.
        if self._server and max(map(self._held_up_by_server, own)) > max(one.busy for one in own):
            self._rivals = self._lanes

    @property
    def end(self) -> int:
        """In cycles from `origin`."""
        return self.first_cycle + self.cycles - self.origin

    def bottleneck(self) -> str:
        """The busiest CPU sets the pace. Waiting for its own transfers counts as busy."""
        if not self.cycles:
            return f"Core {self.core} took no command."
        busiest, *others = sorted(self._rivals, key=lambda each: -each.busy)
        span = _duration(self.cycles)
        share = busiest.busy / self.cycles
        second = others[0].busy / self.cycles if others else 0
        name = named(busiest.name)
        if second >= 0.25 and busiest.overlap(others[0]) < 0.25 * others[0].busy:
            return (
                f"{name[0].upper()}{name[1:]} and {named(others[0].name)} take turns: they "
                f"are busy for {share:.0%} and {second:.0%} of {span}, with little overlap."
            )
        doing = f"is busy for {share:.0%} of {span}, mostly {busiest.chief_activity()}"
        if busiest is self._server:
            served = len(np.unique(busiest.messages.events["peer"]))
            doing = f"is busy for {share:.0%} of {span}, serving {counted(served, 'Tensix core')}"
        if share < 0.5:
            return f"No CPU sets the pace. The busiest, {name}, {doing}."
        text = f"The bottleneck is {name}: it {doing}."
        alike = sum(bool(one.x280) and one.busy >= _ABOUT_AS_BUSY * busiest.busy for one in others)
        if busiest.x280 and alike:
            text += f" {counted(alike, 'other X280 core')} {'are' if alike > 1 else 'is'}"
            text += " about as busy."
        return text

    def data(self, start: float, end: float) -> Json:
        if not self.is_long:
            start, end = 0, self.end
        return {
            "program": self._trace.program,
            "sentence": self.bottleneck(),
            "truncated": self._trace.truncated,
            "lanes": [self._lane_data(each, start, end) for each in self._lanes],
        }

    def _held_up_by_server(self, each: _CpuLane) -> int:
        lane, waits = each.lane, self._trace.waits
        at_port = np.isin(
            lane.events["peer"], [waits.index("x280_tell"), waits.index("x280_answer")]
        )
        return int(np.diff(lane.times)[at_port & (lane.states == Lane.WAITING)].sum())

    def _lane_data(self, each: _CpuLane, start: float, end: float) -> Json:
        data: Json = {"cpu": each.name, "activities": each.activities}
        data["busy"] = round(100 * each.busy / max(self.cycles, 1))
        if each.x280:
            data["x280"] = list(each.x280)
        if each.zones:
            data["zones"] = zones_between(each.zones, start, end, self.origin)
        if len(each.messages.events):
            data["messages"] = each.messages.between(start, end, self.origin)
        return data | self._stretches(each, start, end)

    def _stretches(self, each: _CpuLane, start: float, end: float) -> Json:
        """Or if there are too many, each activity's share of even bins."""
        lane, times = each.lane, each.lane.times - self.origin
        seen = np.flatnonzero((times[1:] > start) & (times[:-1] < end) & (lane.states != Lane.IDLE))
        if len(seen) <= MOST_STRETCHES:
            sites = lane.events["site"][seen].tolist()
            lines = {site: str(self._trace.sites[site] or "") for site in set(sites)}
            columns = (times[seen], times[seen + 1] - times[seen], each.doing[seen])
            rows = zip(*(column.tolist() for column in columns), map(lines.get, sites), strict=True)
            return {"stretches": [list(row) for row in rows if row[1]]}
        edges = np.linspace(start, end, BINS + 1) + self.origin
        shares = [
            np.rint(lane.time_in(each.doing == number, edges) / np.diff(edges) * 100)
            for number in range(len(each.activities))
        ]
        return {"span": [start, end], "shares": np.array(shares, int).tolist()}


def _span(lanes: Sequence[Lane], zones: Sequence[Zone]) -> tuple[int, int]:
    """While any lane is at work. It reaches out to a zone that would otherwise not be seen."""
    if not lanes:
        return 0, 0
    first = min(int(lane.times[0]) for lane in lanes)
    last = max(int(lane.times[1:][lane.states != Lane.IDLE].max(initial=first)) for lane in lanes)
    starts = (zone.start for zone in zones if zone.end < first)
    ends = (zone.end for zone in zones if zone.start > last)
    return min(starts, default=first), max(ends, default=last)


def _within(lane: Lane, first: int, last: int) -> Lane:
    return Lane(lane.events, lane.times.clip(first, last), lane.states)


def _duration(cycles: int) -> str:
    microseconds = cycles / _chip.CYCLES_PER_MICROSECOND
    return f"{microseconds:.2f} µs" if microseconds < 1000 else f"{microseconds / 1000:,.2f} ms"


def _activity(trace: Trace, cpu: int, key: int) -> tuple[str, str]:
    """A style and a description."""
    if key < 0:
        return ("working", "working") if -1 - key == Lane.WORKING else ("idle", "idle")
    wait, index = divmod(key, 2**32)
    style = _STYLES.get(trace.waits[wait], "other")
    return style, f"waits for {waits_for(trace, cpu, wait, index)}"
