"""The trace: one log of what a run did, read by widgets and graders alike."""

import json
import os
from dataclasses import dataclass

from komorebi._base import arguments, chip, sources
from komorebi._base.files import replacing
from komorebi._errors import KomorebiError
from komorebi._tracing import file, perfetto, transfers, zones
from komorebi._tracing.recording import Recording


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Recording):
    """What a run did, in order of modelled time.

    `events` is a numpy record array. Every event has `time` (cycles), `kind` (an index into
    `kinds`), `core`, `cpu` (an index into `cpus`) and `site` (an index into `sites`). The
    dispatcher's events have 255 for core and CPU. An X280 core's have 255 for CPU, and for core
    `FIRST_X280` + 4 x its cluster + its number there. The other columns depend on the kind:

    | Kind | Columns |
    |---|---|
    | `issue`, `complete` | the dispatcher: `link` handle, `index` first core, `count` cores |
    | `take`, `finish` | a CPU starts, ends its body: `link` handle |
    | `report` | a core has finished a command: `link` handle |
    | `block`, `wake` | `peer` is an index into `waits`; `index` buffer, `count` pages, `address` |
    | `reserve`, `push`, `wait`, `pop` | `index` buffer, `count` pages, `address` of the first |
    | `read`, `write`, `atomic` | a transfer starts: `address` in this core's L1, `count` bytes, |
    | | `peer` (a core, or `FIRST_BANK` + a bank), `peer_address`, `link` the transfer's number, |
    | | `index` the NoC |
    | `sent`, `landed` | its source was read, its bytes arrived: the same columns |
    | `barrier` | `index`: 0 reads, 1 writes, 2 flush, 3 atomics; |
    | | `count` is 0, or 1 more than the one transaction id that it waits for |
    | `unpack`, `pack` | `index` buffer, `address`, `count` bytes; for `pack`, `link` the register |
    | `math` | `link` the dest register that was written, `index` 0 matrix or 1 vector unit |
    | | For a kernel's own vector code, `count` is its SFPI operations |
    | | All three have in `peer_address` the cycles for which their unit is busy |
    | `acquire`, `commit`, `dest_wait`, `release` | the four `tile_regs_` calls |
    | `zone`, `zone_end` | `count` the zones around it; for `zone`, `index` into `zone_names` |
    | `ask`, `answer`, `tell` | a port's message is sent: `peer` the core at the other end, |
    | | `link` its sequence number, and its three words in `index`, `count` and `address` |
    | `receive` | a tell is read: the same columns |
    | `deal` | follows an `answer` that deals a pull's range: `index` first unit, `count` units |
    | `x280_start`, `x280_end` | an X280 core starts, ends `kmx_main` or a parallel job |
    | `x280_block`, `x280_wake` | it starts, stops waiting: `peer` is an index into `waits` |
    | `return` | `kernel_main` returned |
    | `fault` | the run failed here; the last event |
    """

    def transfers(self) -> list[transfers.Transfer]:
        """The NoC's traffic in order of issue, with routes. A multicast has one for each core."""
        return transfers.of(self)

    def zones(self, core: int | None = None) -> list[zones.Zone]:
        """Every passage through a `DeviceZoneScopedN`, or one core's, in order of their starts."""
        return zones.of(self, core)

    def command(self, handle: int) -> dict[int, dict[str, int]]:
        """Per core, the cycle at which the command was `taken`, `written` and `completed`."""
        handle = arguments.whole(handle, "a handle", 0, 2**64 - 1)
        stages: dict[int, dict[str, int]] = {}
        for stage, kind in (("taken", "take"), ("written", "finish"), ("completed", "report")):
            events = self.select(kind)
            events = events[events["link"] == handle]
            # The first CPU to take it counts, and the last to finish.
            for event in events[::-1] if stage == "taken" else events:
                stages.setdefault(int(event["core"]), {})[stage] = int(event["time"])
        if not stages:
            raise KomorebiError(f"the trace holds no command with the handle {handle}")
        return dict(sorted(stages.items()))

    def phases(self, handle: int) -> dict[int, dict[str, float]]:
        """`command(handle)` in microseconds since the first core took it."""
        cores = self.command(handle)
        start = min(min(stages.values()) for stages in cores.values())
        return {
            core: {name: (at - start) / chip.CYCLES_PER_MICROSECOND for name, at in stages.items()}
            for core, stages in cores.items()
        }

    def lead(self, earlier: int, later: int) -> float:
        """Microseconds from `later` being taken to `earlier` ending: positive if they overlap."""
        end = max(max(stages.values()) for stages in self.command(earlier).values())
        start = min(min(stages.values()) for stages in self.command(later).values())
        return (end - start) / chip.CYCLES_PER_MICROSECOND

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the whole trace to a file, for `Trace.load`."""
        file.save(self, sources.as_path(path, "path"))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Trace":
        """Read a trace that this or an earlier release saved."""
        return file.load(sources.as_path(path, "path"), Trace)

    def to_perfetto(self, path: str | os.PathLike[str]) -> None:
        """Write JSON for the Perfetto trace viewer."""
        document = {"displayTimeUnit": "ns", "traceEvents": list(perfetto.records(self))}
        with replacing(sources.as_path(path, "path")) as out:
            out.write(json.dumps(document).encode())

    def __repr__(self) -> str:
        cut = ", cut short at its cap" if self.truncated else ""
        card = f"{self.card} card{', in rehearsal' * self.rehearsal}"
        return f"<Trace of {self.program!r} on the {card}: {len(self.events)} events{cut}>"
