"""One core's lanes for the Timeline, and what sets their pace."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from komorebi import Trace
from komorebi.analysis import Lane, lanes_of, waits_for
from komorebi_widgets import _chip
from komorebi_widgets._view import Json
from komorebi_widgets._words import named

MOST_STRETCHES = 1000
BINS = 400
_PIPELINE_ORDER = ("reader", "unpack", "math", "pack", "writer")
# These waits are a CPU's own doing. In all others it is held up by another CPU.
_OWN_WAITS = ("reads", "writes", "flush", "atomics", "spin")
_BUSY = ("working", "own")
_STYLES = {"room": "room", "data": "data", **dict.fromkeys(_OWN_WAITS, "own")}


class _CpuLane:
    """A lane whose stretches are sorted into activities, such as waiting for one buffer."""

    def __init__(self, trace: Trace, cpu: int, lane: Lane) -> None:
        self.name = trace.cpus[cpu]
        self.lane = lane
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

    @cached_property
    def busy(self) -> float:
        return float(np.diff(self.lane.times)[self.is_busy].sum())

    def overlap(self, other: "_CpuLane") -> float:
        """The cycles in which both are busy."""
        shared = self.lane.time_in(self.is_busy, other.lane.times.astype(np.float64))
        return float(shared[other.is_busy].sum())

    def chief_activity(self) -> str:
        pairs = zip(self.totals.tolist(), self.activities, strict=True)
        _, text = max((total, text) for total, (style, text) in pairs if style in _BUSY)
        return text.replace("waits", "waiting")


class CoreLanes:
    def __init__(self, trace: Trace, core: int) -> None:
        self._trace, self.core = trace, core
        lanes = [_CpuLane(trace, cpu, lane) for (_, cpu), lane in lanes_of(trace, core).items()]
        self._lanes = sorted(lanes, key=lambda each: _PIPELINE_ORDER.index(each.name))
        self.first_cycle = min((int(each.lane.times[0]) for each in lanes), default=0)
        self.origin = self.first_cycle  # the cycle that is drawn at time 0
        ends = [each.lane.times[1:][each.lane.states != Lane.IDLE].max(initial=0) for each in lanes]
        self.cycles = int(max(ends, default=0)) - self.first_cycle
        self.is_long = any(len(each.doing) > MOST_STRETCHES for each in lanes)

    @property
    def end(self) -> int:
        """In cycles from `origin`."""
        return self.first_cycle + self.cycles - self.origin

    def bottleneck(self) -> str:
        """The busiest CPU sets the pace. Waiting for its own transfers counts as busy."""
        if not self.cycles:
            return f"Core {self.core} took no command."
        busiest, *others = sorted(self._lanes, key=lambda each: -each.busy)
        span = _duration(self.cycles)
        share = busiest.busy / self.cycles
        second = others[0].busy / self.cycles if others else 0
        if second >= 0.25 and busiest.overlap(others[0]) < 0.25 * others[0].busy:
            return (
                f"{named(busiest.name).capitalize()} and {named(others[0].name)} take turns: they "
                f"are busy for {share:.0%} and {second:.0%} of {span}, with little overlap."
            )
        doing = f"is busy for {share:.0%} of {span}, mostly {busiest.chief_activity()}"
        if share < 0.5:
            return f"No CPU sets the pace. The busiest, {named(busiest.name)}, {doing}."
        return f"The bottleneck is {named(busiest.name)}: it {doing}."

    def data(self, start: float, end: float) -> Json:
        if not self.is_long:
            start, end = 0, self.end
        return {
            "program": self._trace.program,
            "sentence": self.bottleneck(),
            "truncated": self._trace.truncated,
            "lanes": [self._lane_data(each, start, end) for each in self._lanes],
        }

    def _lane_data(self, each: _CpuLane, start: float, end: float) -> Json:
        """Its stretches; or if there are too many, each activity's share of even bins."""
        lane, times = each.lane, each.lane.times - self.origin
        data: Json = {"cpu": each.name, "activities": each.activities}
        data["busy"] = round(100 * each.busy / max(self.cycles, 1))
        seen = np.flatnonzero((times[1:] > start) & (times[:-1] < end) & (lane.states != Lane.IDLE))
        if len(seen) <= MOST_STRETCHES:
            sites = lane.events["site"][seen].tolist()
            lines = {site: str(self._trace.sites[site] or "") for site in set(sites)}
            columns = (times[seen], times[seen + 1] - times[seen], each.doing[seen])
            rows = zip(*(column.tolist() for column in columns), map(lines.get, sites), strict=True)
            return data | {"stretches": [list(row) for row in rows if row[1]]}
        edges = np.linspace(start, end, BINS + 1) + self.origin
        shares = [
            np.rint(lane.time_in(each.doing == number, edges) / np.diff(edges) * 100)
            for number in range(len(each.activities))
        ]
        return data | {"span": [start, end], "shares": np.array(shares, int).tolist()}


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
