"""The state of one core's buffers, dest registers and CPUs, as its events change it."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from komorebi import Trace
from komorebi.analysis import FIRST_BANK, TracedBuffer, TracedTensor
from komorebi_widgets import _chip

_Whole = TypeVar("_Whole", int, NDArray[np.int64])


class Event(NamedTuple):
    """A row of the trace, with its kind by name."""

    row: int
    time: int
    kind: str
    core: int
    cpu: int
    peer: int
    site: int
    number: int  # the `index` column; a tuple has a method of that name
    amount: int  # the `count` column, likewise
    address: int
    peer_address: int
    link: int


class Page(IntEnum):
    FREE = 0
    RESERVED = 1
    FILLING = 2
    READY = 3
    READING = 4


class TensorPage(NamedTuple):
    tensor: int
    """An index into the trace's tensors."""
    page: int


class Kept(NamedTuple):
    """Where the trace keeps a page's bytes: the row of its push, and its place in that push."""

    row: int
    position: int


def page_in(tensor: TracedTensor, peer: _Whole, address: _Whole) -> _Whole:
    """The tensor's page at an address of a bank. Out of its range, the address is not its own."""
    row = (address - tensor.address) // tensor.aligned_page_bytes
    return row * _chip.DRAM_BANKS + peer - FIRST_BANK


class Ring:
    """A circular buffer. Every change names its pages by address, so a replay may skip ahead."""

    def __init__(self, buffer: TracedBuffer) -> None:
        self.buffer = buffer
        self.pages = bytearray(buffer.pages)
        self.write = self.read = 0
        self.origins: dict[int, TensorPage] = {}
        self.kept: dict[int, Kept] = {}

    def holds(self, address: int) -> bool:
        return 0 <= address - self.buffer.address < self.buffer.pages * self.buffer.page_bytes

    def page_at(self, address: int) -> int:
        return (address - self.buffer.address) // self.buffer.page_bytes % self.buffer.pages

    def span(self, address: int, pages: int) -> list[int]:
        first = self.page_at(address)
        return [(first + n) % len(self.pages) for n in range(min(pages, len(self.pages)))]

    def under(self, address: int, size: int) -> list[int]:
        """The pages that these bytes touch."""
        offset = (address - self.buffer.address) % self.buffer.page_bytes
        return self.span(address, -(-(offset + size) // self.buffer.page_bytes))

    @property
    def filled(self) -> int:
        return self.pages.count(Page.READY) + self.pages.count(Page.READING)

    def reserve(self, event: Event) -> None:
        for page in self.span(event.address, event.amount):
            if self.pages[page] == Page.FREE:
                self.pages[page] = Page.RESERVED
                self.origins.pop(page, None)

    def fill(self, event: Event, origin: TensorPage | None) -> None:
        for page in self.under(event.address, event.amount):
            if self.pages[page] < Page.READY:
                self.pages[page] = Page.FILLING
            self.kept.pop(page, None)
            if origin:
                self.origins[page] = origin

    def push(self, event: Event) -> None:
        for position, page in enumerate(self.span(event.address, event.amount)):
            self.pages[page] = Page.READY
            self.kept[page] = Kept(event.row, position)
        self.write = (self.page_at(event.address) + event.amount) % len(self.pages)

    def wait(self, event: Event) -> None:
        for page in self.span(event.address, event.amount):
            self.pages[page] = Page.READING

    def pop(self, event: Event) -> None:
        for page in self.span(event.address, event.amount):
            self.pages[page] = Page.FREE
        self.read = (self.page_at(event.address) + event.amount) % len(self.pages)


@dataclass
class DestHalf:
    """The registers of one `tile_regs_acquire`. Math can fill one half while pack has the other."""

    half: int
    state: Page = Page.RESERVED
    written: set[int] = field(default_factory=set)


@dataclass
class Cpu:
    status: str = "idle"
    """`idle`, `working`, `waiting`, `returned` or `failed`."""
    block: Event | None = None
    site: int | None = None


class CoreState:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.rings = {buffer.index: Ring(buffer) for buffer in trace.buffers}
        self.cpus = [Cpu() for _ in trace.cpus]
        self.dest: list[DestHalf] = []
        # By `link` and `peer`: a multicast lands once for each receiver.
        self.in_flight: dict[tuple[int, int], Event] = {}
        self.moved: dict[TensorPage, str] = {}

    def ring_at(self, address: int) -> Ring | None:
        return next((ring for ring in self.rings.values() if ring.holds(address)), None)

    def tensor_page(self, transfer: Event) -> TensorPage | None:
        """The page in DRAM at the far end of a transfer."""
        if transfer.peer >= FIRST_BANK:
            for number, tensor in reversed(list(enumerate(self.trace.tensors))):
                page = page_in(tensor, transfer.peer, transfer.peer_address)
                if tensor.in_dram and 0 <= page < tensor.pages:
                    return TensorPage(number, page)
        return None

    def apply(self, event: Event) -> None:
        self._move_cpu(event)
        match event.kind:
            case "reserve" | "push" | "wait" | "pop" if event.number in self.rings:
                getattr(self.rings[event.number], event.kind)(event)
            case "read" | "write" | "atomic":
                self.in_flight[event.link, event.peer] = event
                if event.kind == "read" and (ring := self.ring_at(event.address)):
                    ring.fill(event, self.tensor_page(event))
            case "landed":
                start = self.in_flight.pop((event.link, event.peer), None)
                if start and (page := self.tensor_page(start)):
                    self.moved[page] = start.kind
            case "pack" if event.number in self.rings:
                self.rings[event.number].fill(event, None)
            case "acquire" | "math" | "commit" | "dest_wait" | "release":
                self._move_dest(event)

    def _move_cpu(self, event: Event) -> None:
        # A transfer ends by itself, wherever its CPU is by then.
        if event.cpu >= len(self.cpus) or event.kind in ("sent", "landed", "report"):
            return
        if event.kind in ("zone", "zone_end"):  # these may lie outside any command
            return
        wait = self.trace.waits[event.peer] if event.kind in ("block", "wake") else None
        if event.kind == "finish" or wait == "command":
            self.cpus[event.cpu] = Cpu("idle")
        elif event.kind == "return":
            self.cpus[event.cpu] = Cpu("returned")
        elif event.kind == "block":
            self.cpus[event.cpu] = Cpu("waiting", event, event.site)
        elif event.kind == "fault":
            self.cpus[event.cpu] = Cpu("failed", self.cpus[event.cpu].block, event.site)
        else:
            self.cpus[event.cpu] = Cpu("working", None, event.site)

    def _move_dest(self, event: Event) -> None:
        if event.kind == "acquire":
            self.dest = self.dest[-1:]
            self.dest.append(DestHalf(1 - self.dest[0].half if self.dest else 0))
        elif not self.dest:
            return
        elif event.kind == "math":
            self.dest[0 if self.trace.cpus[event.cpu] == "pack" else -1].written.add(event.link)
        elif event.kind == "commit":
            self.dest[-1].state = Page.READY
        elif event.kind == "dest_wait":
            self.dest[0].state = Page.READING
        elif self.dest[0].state >= Page.READY:
            del self.dest[0]
