"""The X280 cores' part of the CardView's frames."""

import numpy as np
from numpy.typing import NDArray

from komorebi import Trace
from komorebi.analysis import FIRST_X280, Lane, of_kind, x280_lanes_of
from komorebi_widgets import _chip
from komorebi_widgets._view import Json, encoded
from komorebi_widgets._words import counted

_TOLD = {
    "ask": ("ask", "made"),
    "answer": ("answer", "given"),
    "tell": ("tell", "sent"),
    "deal": ("range", "dealt"),
}


def thread_span(trace: Trace) -> tuple[int, int] | None:
    """From the first thread's start until the last one's end, if any has started."""
    starts, ends = (trace.select(kind)["time"] for kind in ("x280_start", "x280_end"))
    if not len(starts):
        return None
    have_ended = len(ends) == len(starts) and not len(trace.select("fault"))
    return int(starts[0]), int((ends if have_ended else trace.events["time"])[-1])


class X280Frames:
    """X280 cores are numbered four to a cluster, from the dispatcher's."""

    def __init__(self, trace: Trace, edges: NDArray[np.float64]) -> None:
        frames = len(edges) - 1
        self.states = np.zeros((frames, _chip.X280_CORES), np.uint8)
        for (cluster, core), lane in x280_lanes_of(trace).items():
            working, waiting = (
                lane.time_in(lane.states == state, edges) for state in (Lane.WORKING, Lane.WAITING)
            )
            states = np.where(waiting > working, Lane.WAITING, Lane.WORKING)
            self.states[:, cluster * _chip.CLUSTER_CORES + core] = states * (working + waiting > 0)

        events = trace.select(*_TOLD)
        frame = np.clip(edges.searchsorted(events["time"], "right") - 1, 0, frames - 1)
        self.counts = {
            kind: np.bincount(frame[of_kind(trace, events, kind)], minlength=frames)
            for kind in _TOLD
        }
        # Each Tensix core has one server, so a frame's lines are told by a number for each.
        ends = np.sort(np.c_[events["core"], events["peer"]], axis=1)
        self._servers = np.zeros((frames, _chip.CORES), np.uint8)
        self._servers[frame, ends[:, 0]] = ends[:, 1] - FIRST_X280
        self._deals = trace.select("deal")[["peer", "index", "count"]].tolist()
        self._deal_frames = frame[of_kind(trace, events, "deal")].tolist()

    def load(self) -> NDArray[np.int64]:
        """For each frame, how much there is to see. One with answers comes before any without."""
        working = (self.states == Lane.WORKING).sum(axis=1)
        answering = 10 * _chip.CORES * (self.counts["answer"] > 0)
        return np.asarray(working + np.count_nonzero(self._servers, axis=1) + answering)

    def cores(self, frame: int) -> str:
        _, working, waiting = np.bincount(self.states[frame], minlength=3).tolist()
        return f"{counted(working, 'X280 core')} working, {waiting} waiting."

    def messages(self, frame: int) -> str:
        """Empty, or a sentence after a space."""
        parts = [
            f"{counted(count, noun)} {verb}"
            for kind, (noun, verb) in _TOLD.items()
            if (count := int(self.counts[kind][frame]))
        ]
        return f" {', '.join(parts)}." if parts else ""

    def data(self) -> Json:
        """`dealt` has by frame the last range that each core was dealt in it."""
        dealt: list[dict[int, list[int]]] = [{} for _ in self.states]
        for frame, (core, first, units) in zip(self._deal_frames, self._deals, strict=True):
            dealt[frame][core] = [core, first, units]
        return {
            "states": encoded(self.states.tobytes()),
            "servers": encoded(self._servers.tobytes()),
            "dealt": [list(each.values()) for each in dealt],
        }
