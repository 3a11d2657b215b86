"""All that one run did to numbers, as card/replay/deeds.hpp notes it."""

import enum
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from komorebi import _card
from komorebi._base import chip
from komorebi._base.formats import FORMATS, Format
from komorebi._base.paging import from_pages, paging_of
from komorebi._errors import KomorebiError
from komorebi._findings import SourceLine
from komorebi._virtual.origins.places import ROW_MAJOR, SIDE
from komorebi._virtual.replay import Record

_BY_CODE = {format.code: format for format in FORMATS.values()}


@dataclass(slots=True)
class Deed:
    """Its `number`, and then the fields of the C++ one, where they are explained."""

    number: int
    time: int
    turn: int
    kind: int
    core: int
    role: int
    site: int
    node: int
    address: int
    bytes: int
    row_stride: int
    source_node: int
    source_address: int
    as_of: int
    a: int
    b: int
    c: int
    before: int
    operation: int
    adds: int
    faces: int
    index: int
    format: int
    values: int
    page: int
    places: int


_DEED = np.dtype(
    [(one.name, "u8" if one.name in ("time", "turn") else "u4") for one in fields(Deed)[1:]],
    align=True,
)


class Kind(enum.IntEnum):
    HOST = 0
    READ = 1
    WRITE = 2
    WORD = 3
    STORE = 4
    PACK = 5
    UNPACK = 6
    MATRIX = 7
    VECTOR = 8


class Deeds:
    """Making one replays so many turns of the run. Tiles come as 1,024 values, face by face."""

    def __init__(self, record: Record, turns: int) -> None:
        self.record = record
        self.replay = replay = record.replay()
        self._native = _card.Deeds(replay.native)
        while self._advance(turns):
            if self._native.is_full:
                raise KomorebiError(
                    "This run did too much for its numbers to be followed: the notes on it come to "
                    f"over {_card.MOST_DEED_BYTES >> 20} MiB. Run it on a smaller input."
                )
        self.rows = np.frombuffer(self._native.take(), _DEED)
        self._writes: dict[int, tuple[NDArray[np.intp], NDArray[Any], NDArray[Any]]] = {}

    def _advance(self, turns: int) -> bool:
        with self.record.lock:
            return self._native.advance(turns)

    def __getitem__(self, number: int) -> Deed:
        return Deed(number, *self.rows[number].tolist())

    def last_write(self, node: int, address: int, before: int) -> Deed | None:
        """Of a kernel."""
        if node not in self._writes:
            kinds = self.rows["kind"]
            writes = (kinds >= Kind.READ) & (kinds <= Kind.PACK) & (self.rows["node"] == node)
            begins = self.rows["address"][writes].astype(np.int64)
            self._writes[node] = np.flatnonzero(writes), begins, begins + self.rows["bytes"][writes]
        numbers, begins, ends = self._writes[node]
        for number in numbers[(begins <= address) & (address < ends) & (numbers < before)][::-1]:
            deed = self[int(number)]
            # Rows of other tiles lie between those of a row-major one.
            stride = deed.row_stride
            if not stride or (address - deed.address) % stride < SIDE * (
                format_of(deed).value_bytes or 1
            ):
                return deed
        return None

    def last_host_write(self, tensor: int, before: int) -> int:
        """Its number, or 0."""
        rows = self.rows[:before]
        found = np.flatnonzero((rows["kind"] == Kind.HOST) & (rows["address"] == tensor))
        return int(found.max(initial=0))

    def words(self, deed: Deed) -> NDArray[Any]:
        """In its register. An unpack's are in the order of its page."""
        name = format_of(deed).name
        dtype = "f4" if "int" not in name else "i4" if name in ("int32", "uint8") else "u4"
        return np.frombuffer(self._native.block(deed.values), dtype)

    def stored(self, deed: Deed, block: int) -> NDArray[Any]:
        paging = paging_of((SIDE, SIDE), format_of(deed).name, "tile")
        values = from_pages(np.frombuffer(self._native.block(block), np.uint8), paging)
        return values.reshape(-1)[ROW_MAJOR]

    def places(self, deed: Deed) -> NDArray[np.int32]:
        """For each value, where in the tile it came from, or -1 if it was masked."""
        return np.frombuffer(self._native.block(deed.places), np.int32) - 1

    def sources(self, deed: Deed) -> NDArray[np.uint32]:
        """What a vector operation has in `places`."""
        return np.frombuffer(self._native.block(deed.places), np.uint32)

    def result(self, number: int) -> NDArray[Any]:
        """What a deed leaves in a register. Number 0 stands for one that is clear."""
        if not number:
            return np.zeros(SIDE * SIDE, np.float32)
        deed = self[number]
        words = self.words(deed)
        return words[self.places(deed)] if deed.kind == Kind.UNPACK else words

    def line(self, deed: Deed) -> SourceLine | None:
        return self.replay.sites.line(deed.site)


def format_of(deed: Deed) -> Format:
    return _BY_CODE[deed.format]


def cpu_of(deed: Deed) -> str:
    return chip.CPUS[deed.role]
