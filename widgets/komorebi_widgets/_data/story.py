"""One core's part of a trace as numbered steps. Step 0 is the core before its first event."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from komorebi import Trace
from komorebi.analysis import FIRST_BANK, TracedTensor, is_plain, of_kind
from komorebi_widgets._data.core_state import Event, page_in
from komorebi_widgets._data.findings import cores_of

_COMPUTE_CPUS = ("unpack", "math", "pack")
_MOST_PRODUCTS = 1024


class Story:
    def __init__(self, trace: Trace, core: int) -> None:
        self.trace = trace.on(core)
        self.core = core
        self._rows = np.flatnonzero(trace.events["core"] == core)
        self._events = trace.events[self._rows]
        self._step_places = np.flatnonzero(self._is_step())
        self.steps = len(self._step_places)
        self.findings = [f for f in trace.findings if core in (cores_of(f) or {core})]
        self.failed = len(trace.events) > 0 and trace.kinds[trace.events["kind"][-1]] == "fault"

    def _is_step(self) -> NDArray[np.bool_]:
        trace, events = self.trace, self._events
        idles = of_kind(trace, events, "block") & (events["peer"] == trace.waits.index("command"))
        quiet: NDArray[np.bool_] = idles | of_kind(
            trace, events, "wake", "sent", "zone", "zone_end"
        )
        if not is_plain(trace):
            quiet |= of_kind(trace, events, "return")
        # A compute kernel with an empty body still takes each command, on three CPUs.
        computing = np.isin(events["cpu"], [trace.cpus.index(name) for name in _COMPUTE_CPUS])
        routine = quiet | of_kind(trace, events, "take", "finish", "return")
        racers = {(each.core, each.cpu) for one in trace.findings for each in one.accesses}
        races = any((self.core, cpu) in racers for cpu in _COMPUTE_CPUS)
        self.computes = races or bool((computing & ~routine).any())
        return ~quiet if self.computes else ~quiet & ~computing

    def step_at(self, time: int) -> int:
        """The last step that has happened by this cycle."""
        return int(self._events["time"][self._step_places].searchsorted(time, "right"))

    def lead_up(self, step: int) -> list[Event]:
        """Enough events to rebuild the state at a step: the last two of a kind at each place."""
        trace, events = self.trace, self._events[: self._end_of(step)]
        key = events["address"].astype(np.uint64) << 16
        key |= events["kind"].astype(np.uint64) << 8 | events["cpu"]
        order = np.argsort(key, kind="stable")
        kept = np.ones(len(events), bool)
        kept[order[:-2]] = key[order[:-2]] != key[order[2:]]
        # A transfer that is kept needs its landing, or it would seem to be under way.
        starts = of_kind(trace, events, "read", "write", "atomic")
        started = events["link"][kept & starts]
        kept |= of_kind(trace, events, "landed") & np.isin(events["link"], started)
        # One that is under way needs its start, which alone says what it is.
        landed = events["link"][of_kind(trace, events, "landed")]
        kept |= starts & ~np.isin(events["link"], landed)
        # Dest's calls pair up by count, so exactly those of the unreleased rounds are kept.
        released = np.count_nonzero(of_kind(trace, events, "release"))
        for kind in ("acquire", "commit", "dest_wait", "release"):
            kept[np.flatnonzero(of_kind(trace, events, kind))[:released]] = False
        held = np.cumsum(of_kind(trace, events, "acquire")) > released
        kept[np.flatnonzero(held & of_kind(trace, events, "math"))[-_MOST_PRODUCTS:]] = True
        return list(self._read(np.flatnonzero(kept)))

    def between(self, first: int, last: int) -> Iterator[tuple[Event, bool]]:
        """The events after step `first` up to step `last`, and whether each is a step."""
        places = np.arange(self._end_of(first), self._end_of(last))
        return zip(self._read(places), np.isin(places, self._step_places).tolist(), strict=True)

    def pages_moved(self, tensor: TracedTensor, step: int, *kinds: str) -> NDArray[np.int64]:
        """The tensor's pages that transfers of these kinds have started on, up to a step."""
        events = self._events[: self._end_of(step)]
        events = events[of_kind(self.trace, events, *kinds) & (events["peer"] >= FIRST_BANK)]
        peers, addresses = (events[name].astype(np.int64) for name in ("peer", "peer_address"))
        pages = page_in(tensor, peers, addresses)
        return pages[(pages >= 0) & (pages < tensor.pages)]

    def users(self, index: int, *kinds: str) -> list[int]:
        """The CPUs that make these calls on a buffer, or wait to."""
        events = self._events[self._events["index"] == index]
        wait = self.trace.waits.index("room" if "push" in kinds else "data")
        blocked = of_kind(self.trace, events, "block") & (events["peer"] == wait)
        cpus = events["cpu"][of_kind(self.trace, events, *kinds) | blocked]
        return np.flatnonzero(np.bincount(cpus)).tolist()

    def _end_of(self, step: int) -> int:
        return int(self._step_places[step - 1]) + 1 if step else 0

    def _read(self, places: NDArray[np.intp]) -> Iterator[Event]:
        columns = self._events[places].tolist()
        for row, (time, kind, *rest) in zip(self._rows[places].tolist(), columns, strict=True):
            yield Event(row, time, self.trace.kinds[kind], *rest)
