"""What a trace holds. The other modules here work things out from it, and `Trace` offers those."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import numpy.typing as npt

from komorebi._base import arguments, chip
from komorebi._findings import Finding, SourceLine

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
    """One of `Trace.buffers`: a `Buffer`'s `index`, `format`, `page_bytes` and `pages`, with its
    `address` in every core's L1, and its `name` or an empty one.
    """

    index: int
    format: str
    page_bytes: int
    pages: int
    address: int
    name: str = field(default="", repr=False)


@dataclass(frozen=True)
class TracedTensor:
    """One of `Trace.tensors`: a `Tensor`'s `address`, `dtype`, `layout`, `shape`, `pages`,
    `page_bytes`, `aligned_page_bytes`, `in_dram` and `name`.
    """

    address: int
    dtype: str
    layout: str
    shape: tuple[int, ...]
    pages: int
    page_bytes: int
    aligned_page_bytes: int
    in_dram: bool
    name: str = field(default="", repr=False)


@dataclass(frozen=True)
class TracedPart:
    """One of `Trace.parts`: a `program`'s name, its `cores`, its `kernels` and its `buffers`."""

    program: str
    cores: tuple[int, ...]
    kernels: Mapping[str, str]
    buffers: tuple[TracedBuffer, ...]


def with_buffer_names(text: str, buffers: Iterable[TracedBuffer]) -> str:
    """A buffer that has a name gets it after its first mention."""
    names = {str(buffer.index): f' "{buffer.name}"' for buffer in buffers if buffer.name}
    return re.sub(r"\b[Bb]uffer (\d+)\b", lambda found: found[0] + names.pop(found[1], ""), text)


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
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
    zone_names: tuple[str, ...] = ()
    """The names that kernels gave to `DeviceZoneScopedN`."""
    parts: tuple[TracedPart, ...] = ()
    """One for each program, if a launch had several. `kernels` and `buffers` are the first's."""

    cpus = chip.CPUS

    @property
    def modelled(self) -> bool:
        """Whether its times are the model's, and it has every kind of event and their lines."""
        return self.card == "virtual"

    def on(self, core: int) -> Self:
        """This trace, with the `program`, `kernels` and `buffers` that this core had."""
        number = arguments.core(core)
        for part in self.parts:
            if number in part.cores:
                return replace(
                    self, program=part.program, kernels=part.kernels, buffers=part.buffers
                )
        return self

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


def _position(name: str, names: Sequence[str], what: str) -> int:
    if not isinstance(name, str) or name not in names:
        raise ValueError(f"{arguments.shown(name)} is no {what}; choose from {', '.join(names)}")
    return names.index(name)
