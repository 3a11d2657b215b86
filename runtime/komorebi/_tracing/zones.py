"""The stretches that kernels name with DeviceZoneScopedN."""

from dataclasses import dataclass

from komorebi._findings import SourceLine
from komorebi._tracing.recording import Recording


@dataclass(frozen=True)
class Zone:
    """One passage of one CPU through a `DeviceZoneScopedN`.

    It has the zone's `name` and the line `where` it begins, the `core` and the `cpu`, and the
    cycles of its `start` and its `end`.
    """

    name: str
    core: int
    cpu: str
    start: int
    end: int
    """The trace's last moment, if the CPU was still inside it then."""
    depth: int
    """How many other zones it lies in."""
    where: SourceLine | None


def of(trace: Recording, core: int | None) -> list[Zone]:
    events = trace.select("zone", "zone_end", core=core)
    rows = events[["kind", "core", "cpu", "count", "time", "index", "site"]].tolist()
    begins = trace.kinds.index("zone")
    ends: dict[tuple[int, int, int], int] = {}
    zones = []
    for kind, own_core, cpu, depth, time, name, site in reversed(rows):
        if kind != begins:
            ends[own_core, cpu, depth] = time
            continue
        end = ends.pop((own_core, cpu, depth), int(trace.events["time"][-1]))
        place = own_core, trace.cpus[cpu]
        zones.append(Zone(trace.zone_names[name], *place, time, end, depth, trace.sites[site]))
    return zones[::-1]
