"""What each CPU was doing, from one moment of a trace to the next."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from komorebi._base import chip
from komorebi._tracing.recording import Events, Recording, with_buffer_names

X280_LANE_KINDS = ("x280_start", "x280_end", "x280_block", "x280_wake")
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
    "event": "a command's event",
    "servers": "the other clusters to serve",
    "join": "the other cores to finish",
    "lead": "a job from the lead",
    "poll": "what it polls",
}


@dataclass(frozen=True)
class Lane:
    """One CPU's time, cut into stretches.

    Stretch `n` starts with `events[n]`, and lasts from `times[n]` to `times[n + 1]`, in cycles.
    `states[n]` is one of this class's `WORKING`, `WAITING`, or `IDLE` outside any command.
    """

    IDLE: ClassVar = 0
    WORKING: ClassVar = 1
    WAITING: ClassVar = 2

    events: Events
    times: NDArray[np.int64]
    states: NDArray[np.uint8]

    def time_in(self, chosen: NDArray[np.bool_], edges: NDArray[np.float64]) -> NDArray[np.float64]:
        """The cycles that the stretches in the mask `chosen` take up between each two `edges`."""
        totals = np.concatenate([[0], np.cumsum(np.diff(self.times) * chosen)])
        return np.asarray(np.diff(np.interp(edges, self.times, totals)))


def of_kind(trace: Recording, events: Events, *kinds: str) -> NDArray[np.bool_]:
    """For each of these events of the trace, whether it is of one of these kinds."""
    chosen = np.zeros(256, bool)
    chosen[[trace.kinds.index(kind) for kind in kinds]] = True
    return np.take(chosen, events["kind"])


def is_plain(trace: Recording) -> bool:
    """Whether the trace's kernels were launched once, and do not serve commands."""
    events = trace.events
    awaits = of_kind(trace, events, "block") & (events["peer"] == trace.waits.index("command"))
    return not (awaits | of_kind(trace, events, "issue")).any()


def lanes_of(trace: Recording, core: int | None = None) -> dict[tuple[int, int], Lane]:
    """By core and CPU number, the `Lane` of each CPU that took a command or ran a plain kernel.

    With `core`, only that core's.
    """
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


def _lane(trace: Recording, events: Events) -> Lane:
    states = np.full(len(events), Lane.WORKING, np.uint8)
    states[of_kind(trace, events, "block")] = Lane.WAITING
    starts = of_kind(trace, events, "take").astype(int)
    in_command: NDArray[np.int64] = np.cumsum(starts - of_kind(trace, events, "finish"))
    states[(in_command <= 0) | of_kind(trace, events, "return", "fault")] = Lane.IDLE
    times = np.append(events["time"], trace.events["time"][-1]).astype(np.int64)
    return Lane(events, times, states)


def x280_lanes_of(trace: Recording) -> dict[tuple[int, int], Lane]:
    """By cluster and its number there, the `Lane` of each X280 core that ran.

    It is `IDLE` between parallel jobs. A loop that only polls, with nothing to find, is `WAITING`.
    """
    events = trace.select(*X280_LANE_KINDS)
    lanes = {}
    for number in np.unique(events["core"]).tolist():
        own = events[events["core"] == number]
        states = np.full(len(own), Lane.WORKING, np.uint8)
        states[of_kind(trace, own, "x280_block")] = Lane.WAITING
        states[of_kind(trace, own, "x280_end")] = Lane.IDLE
        times = np.append(own["time"], trace.events["time"][-1]).astype(np.int64)
        lanes[x280_core(number)] = Lane(own, times, states)
    return lanes


def x280_core(number: int) -> tuple[int, int]:
    """The cluster, and the core in it, that an event's `core` or `peer` stands for."""
    return divmod(int(number) - chip.FIRST_X280, chip.CLUSTER_CORES)


def waits_for(trace: Recording, cpu: int, wait: int, index: int) -> str:
    """What a blocked CPU waits for, in a few words.

    The numbers are the `cpu`, `peer` and `index` of its `block` or `x280_block` event.
    """
    name = trace.waits[wait]
    if name in ("room", "data"):
        return with_buffer_names(f"{name} in buffer {index}", trace.buffers)
    if name == "writes" and index:
        return "its message to arrive"
    if name == "compute":
        if trace.cpus[cpu] != "math":
            return "math"
        return "pack" if index else "unpack"
    return _WAITS_FOR.get(name, name)
