"""What each CPU was doing, from one moment of a trace to the next."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from komorebi._tracing.trace import Events, Trace

IDLE, WORKING, WAITING = range(3)
_WAITS_FOR = {
    "command": "a command",
    "reads": "its reads",
    "writes": "its writes",
    "flush": "a flush",
    "atomics": "its atomics",
    "semaphore": "a semaphore",
    "spin": "a spin to end",
    "x280_tell": "a tell",
    "x280_answer": "an answer",
}


@dataclass(frozen=True)
class Lane:
    """One CPU. Stretch `n` starts with `events[n]`, and lasts from `times[n]` to `times[n + 1]`."""

    events: "Events"
    times: NDArray[np.int64]
    states: NDArray[np.uint8]

    def time_in(self, chosen: NDArray[np.bool_], edges: NDArray[np.float64]) -> NDArray[np.float64]:
        """The cycles that the chosen stretches take up between each two edges."""
        totals = np.concatenate([[0], np.cumsum(np.diff(self.times) * chosen)])
        return np.asarray(np.diff(np.interp(edges, self.times, totals)))


def of_kind(trace: "Trace", events: "Events", *kinds: str) -> NDArray[np.bool_]:
    chosen = np.zeros(256, bool)
    chosen[[trace.kinds.index(kind) for kind in kinds]] = True
    return np.take(chosen, events["kind"])


def is_plain(trace: "Trace") -> bool:
    """Whether its kernels were launched once, and do not serve commands."""
    events = trace.events
    awaits = of_kind(trace, events, "block") & (events["peer"] == trace.waits.index("command"))
    return not (awaits | of_kind(trace, events, "issue")).any()


def lanes_of(trace: "Trace", core: int | None = None) -> dict[tuple[int, int], Lane]:
    """By core and CPU, the lane of each CPU that took a command or ran a plain kernel."""
    events = trace.events if core is None else trace.events[trace.events["core"] == core]
    events = events[of_kind(trace, events, "take", "finish", "block", "wake", "return", "fault")]
    for_command = events["peer"] == trace.waits.index("command")
    events = events[~(of_kind(trace, events, "block", "wake") & for_command)]
    keys = events["core"].astype(np.uint16) << 8 | events["cpu"]
    order = np.argsort(keys, kind="stable")
    plain, lanes = is_plain(trace), {}
    for rows in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        own = events[rows]
        if not len(own) or own["cpu"][0] >= len(trace.cpus):
            continue
        if plain:
            # A plain kernel is one long command, which its CPU takes at the start.
            own = np.concatenate([own[:1], own])
            own["kind"][0], own["time"][0], own["site"][0] = trace.kinds.index("take"), 0, 0
        if (takes := of_kind(trace, own, "take")).any():
            lanes[int(own["core"][0]), int(own["cpu"][0])] = _lane(trace, own[takes.argmax() :])
    return lanes


def _lane(trace: "Trace", events: "Events") -> Lane:
    states = np.full(len(events), WORKING, np.uint8)
    states[of_kind(trace, events, "block")] = WAITING
    starts = of_kind(trace, events, "take").astype(int)
    in_command: NDArray[np.int64] = np.cumsum(starts - of_kind(trace, events, "finish"))
    states[(in_command <= 0) | of_kind(trace, events, "return", "fault")] = IDLE
    times = np.append(events["time"], trace.events["time"][-1]).astype(np.int64)
    return Lane(events, times, states)


def waits_for(trace: "Trace", cpu: int, wait: int, index: int) -> str:
    """What a blocked CPU waits for, in a few words, from its `block` event."""
    name = trace.waits[wait]
    if name in ("room", "data"):
        return f"{name} in buffer {index}"
    if name == "compute":
        if trace.cpus[cpu] != "math":
            return "math"
        return "pack" if index else "unpack"
    return _WAITS_FOR.get(name, name)
