"""A trace's NoC events as whole transfers, with the routers that each passed."""

import functools
from dataclasses import dataclass

from komorebi import _card
from komorebi._base import chip
from komorebi._base.chip import Position
from komorebi._findings import SourceLine
from komorebi._tracing.recording import Recording


@dataclass(frozen=True)
class Transfer:
    """Bytes on their way. An end is a core, or `FIRST_BANK` + a DRAM bank. Times are cycles."""

    kind: str
    """`"read"`, `"write"` or `"atomic"`."""
    number: int
    """The `link` of its events, which the parts of a multicast share."""
    source: int
    destination: int
    bytes: int
    noc: int
    route: tuple[Position, ...]
    """The routers from source to destination, both included, in `nocs().noc0`'s coordinates."""
    issued: int
    landed: int | None
    where: SourceLine | None


def of(trace: Recording) -> list[Transfer]:
    landings = trace.select("landed")[["link", "peer", "time"]].tolist()
    landed = {(number, peer): time for number, peer, time in landings}
    columns = ["kind", "link", "core", "peer", "count", "index", "time", "site"]
    transfers = []
    for code, number, core, peer, size, noc, time, site in trace.select("read", "write", "atomic")[
        columns
    ].tolist():
        kind = trace.kinds[code]
        source, destination = (peer, core) if kind == "read" else (core, peer)
        route = _route(source, destination, noc)
        times = time, landed.get((number, peer))
        transfers.append(
            Transfer(kind, number, source, destination, size, noc, route, *times, trace.sites[site])
        )
    return transfers


@functools.cache
def _route(source: int, destination: int, noc: int) -> tuple[Position, ...]:
    """NoC 0 goes right and then down, NoC 1 up and then left, each round a torus."""
    at, end = list(_router(source, noc)), _router(destination, noc)
    route = [(at[0], at[1])]
    for axis in (1, 0) if noc else (0, 1):
        while at[axis] != end[axis]:
            at[axis] = (at[axis] + (-1 if noc else 1)) % chip.TORUS[axis]
            route.append((at[0], at[1]))
    return tuple(route)


def _router(end: int, noc: int) -> Position:
    if end >= chip.FIRST_BANK:
        return _card.bank_coordinates(end - chip.FIRST_BANK, noc)
    return _card.physical_coordinates(end)
