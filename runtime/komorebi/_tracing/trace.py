"""The trace: one log of what a run did, read by widgets and graders alike."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from komorebi._base import arguments, chip, sources
from komorebi._base.files import replacing
from komorebi._errors import KomorebiError
from komorebi._findings import Finding, SourceLine
from komorebi._tracing import perfetto, transfers

Events = npt.NDArray[np.void]

# The same layout as TraceEvent in runtime/card/trace.hpp.
EVENT = np.dtype(
    [
        ("time", "<u8"),
        ("kind", "u1"),
        ("core", "u1"),
        ("cpu", "u1"),
        ("peer", "u1"),
        ("site", "<u4"),
        ("index", "<u4"),
        ("count", "<u4"),
        ("address", "<u4"),
        ("peer_address", "<u4"),
        ("link", "<u8"),
    ]
)


@dataclass(frozen=True)
class TracedBuffer:
    """A circular buffer, and where it lies in every core's L1."""

    index: int
    format: str
    page_bytes: int
    pages: int
    address: int


@dataclass(frozen=True)
class TracedTensor:
    """A tensor that existed during the run."""

    address: int
    dtype: str
    layout: str
    shape: tuple[int, ...]
    pages: int
    page_bytes: int
    aligned_page_bytes: int
    in_dram: bool


@dataclass(frozen=True, eq=False, repr=False)
class Trace:
    """What a run did, in order of modelled time.

    `events` is a numpy record array. Every event has `time` (cycles), `kind` (an index into
    `kinds`), `core`, `cpu` (an index into `cpus`) and `site` (an index into `sites`). The
    dispatcher's events have 255 for core and CPU. The other columns depend on the kind:

    | Kind | Columns |
    |---|---|
    | `issue`, `complete` | the dispatcher: `link` handle, `index` first core, `count` cores |
    | `take`, `finish` | a CPU starts, ends its body: `link` handle |
    | `report` | a core has finished a command: `link` handle |
    | `block`, `wake` | `peer` is an index into `waits`; `index` buffer, `count` pages, `address` |
    | `reserve`, `push`, `wait`, `pop` | `index` buffer, `count` pages, `address` of the first |
    | `read`, `write`, `atomic` | a transfer starts: `address` in this core's L1, `count` bytes, |
    | | `peer` (a core, or 128 + a DRAM bank), `peer_address`, `link` the transfer's number, |
    | | `index` the NoC |
    | `sent`, `landed` | its source was read, its bytes arrived: the same columns |
    | `barrier` | `index`: 0 reads, 1 writes, 2 flush, 3 atomics |
    | `unpack`, `pack` | `index` buffer, `address`, `count` bytes; for `pack`, `link` the register |
    | `math` | `link` the dest register that was written |
    | `acquire`, `commit`, `dest_wait`, `release` | the four `tile_regs_` calls |
    | `return` | `kernel_main` returned |
    | `fault` | the run failed here; the last event |
    """

    card: str
    """`"virtual"`; or `"tenstorrent"`, whose trace has commands and buffer calls only."""
    program: str
    """The program's name."""
    events: Events
    kinds: tuple[str, ...]
    waits: tuple[str, ...]
    sites: Sequence[SourceLine | None]
    sources: Mapping[str, str]
    """The text of each of the program's own files."""
    kernels: Mapping[str, str]
    """The file that each CPU runs; a CPU with nothing to do is left out."""
    buffers: tuple[TracedBuffer, ...]
    """Each has `index`, `format`, `page_bytes`, `pages` and its `address` in L1."""
    tensors: tuple[TracedTensor, ...]
    """Those that existed during the run, each with the address and sizes of its `Tensor`."""
    findings: tuple[Finding, ...]
    """The mistakes that the card had named."""
    contents: Mapping[int, bytes]
    """For the row of a `push`, the bytes of its pages. Kept with `load(..., trace=N)`."""
    truncated: bool
    """Whether the log, or the contents, reached their cap."""
    rehearsal: bool = False
    """Whether the virtual card ran this as the rehearsal of an attached card's run."""
    message_slots: tuple[int, ...] = ()
    """In a dynamic program: where in L1 routed messages land, from and until, and one's bytes."""

    cpus = chip.CPUS

    def select(self, *kinds: str, core: int | None = None, cpu: str | None = None) -> Events:
        """The events of these kinds (all, if none is named), of one core or CPU if given."""
        chosen = np.ones(len(self.events), bool)
        if kinds:
            codes = [_position(kind, self.kinds, "kind of event") for kind in kinds]
            chosen &= np.isin(self.events["kind"], codes)
        if core is not None:
            chosen &= self.events["core"] == arguments.whole(core, "core", 0)
        if cpu is not None:
            chosen &= self.events["cpu"] == _position(cpu, self.cpus, "CPU")
        return self.events[chosen]

    def transfers(self) -> list[transfers.Transfer]:
        """The NoC's traffic in order of issue, with routes. A multicast has one for each core."""
        return transfers.of(self)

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
        from komorebi._tracing import file

        file.save(self, sources.as_path(path, "path"))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Trace":
        """Read a trace that this or an earlier release saved."""
        from komorebi._tracing import file

        return file.load(sources.as_path(path, "path"))

    def to_perfetto(self, path: str | os.PathLike[str]) -> None:
        """Write JSON for the Perfetto trace viewer."""
        document = {"displayTimeUnit": "ns", "traceEvents": list(perfetto.records(self))}
        with replacing(sources.as_path(path, "path")) as file:
            file.write(json.dumps(document).encode())

    def __repr__(self) -> str:
        cut = ", cut short at its cap" if self.truncated else ""
        card = f"{self.card} card{', in rehearsal' * self.rehearsal}"
        return f"<Trace of {self.program!r} on the {card}: {len(self.events)} events{cut}>"


def _position(name: str, names: Sequence[str], what: str) -> int:
    if not isinstance(name, str) or name not in names:
        raise ValueError(f"{arguments.shown(name)} is no {what}; choose from {', '.join(names)}")
    return names.index(name)
