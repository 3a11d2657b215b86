"""What the Timeline draws beside a lane's stretches: its zones, and its ports' messages."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from komorebi import Trace
from komorebi.analysis import FIRST_X280, Zone, of_kind, x280_core
from komorebi_widgets._words import counted, x280_name

MOST_NOTES = 1000
ZONE_DEPTHS = 4
_FINEST_GAP = 1 / 400  # of the cycles in sight, where zones are too many


def zones_between(zones: Sequence[Zone], start: float, end: float, origin: int) -> list[list[Any]]:
    """Rows of start, cycles, depth, name, line, and how many passages the bar stands for."""
    seen = [one for one in zones if one.end >= start + origin and one.start <= end + origin]
    gap = (end - start) * _FINEST_GAP if len(seen) > MOST_NOTES else -1
    rows: list[list[Any]] = []
    latest: dict[tuple[int, str], list[Any]] = {}
    for zone in (one for one in seen if one.depth < ZONE_DEPTHS):
        begin, row = zone.start - origin, latest.get((zone.depth, zone.name))
        if row and begin - row[0] - row[1] <= gap:
            row[1], row[5] = zone.end - origin - row[0], row[5] + 1
        else:
            row = [begin, zone.end - zone.start, zone.depth, zone.name, str(zone.where or ""), 1]
            rows.append(row)
            latest[zone.depth, zone.name] = row
    return sorted(sorted(rows, key=lambda row: -row[1])[:MOST_NOTES])


class Messages:
    """Those that one CPU sends through a port. `shown` is the Tensix core on the Timeline."""

    def __init__(self, trace: Trace, core: int, cpu: int, shown: int) -> None:
        events = trace.select("ask", "tell", "answer", "deal", core=core)
        events = events[events["cpu"] == cpu]
        # A dealt range says all that the answer before it does.
        repeated = np.roll(of_kind(trace, events, "deal"), -1) & of_kind(trace, events, "answer")
        self.events = events[~repeated]
        self._trace, self._shown = trace, shown

    def between(self, start: float, end: float, origin: int) -> list[list[Any]]:
        """Rows of time, text, and whether it concerns the core that is shown. None if too many."""
        times = self.events["time"].astype(np.int64) - origin
        seen = self.events[(times >= start) & (times <= end)]
        if len(seen) > MOST_NOTES:
            return []
        columns = seen[["time", "kind", "peer", "index", "count", "address"]].tolist()
        return [
            [
                time - origin,
                self._text(kind, peer, words),
                peer == self._shown or peer >= FIRST_X280,
            ]
            for time, kind, peer, *words in columns
        ]

    def _text(self, code: int, peer: int, words: list[int]) -> str:
        kind = self._trace.kinds[code]
        other = x280_name(*x280_core(peer)) if peer >= FIRST_X280 else f"core {peer}"
        if kind == "deal":
            return f"deals {other} {counted(words[1], 'unit')}, from unit {words[0]:,}"
        return f"{kind}s {other}: {', '.join(map(str, words))}"
