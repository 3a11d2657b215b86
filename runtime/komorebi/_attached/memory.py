"""Where a tensor's pages lie on the card, and moving them in pieces of bounded size."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from komorebi._attached.process import Child
from komorebi._backend import Pages
from komorebi._base import chip
from komorebi._base.paging import Paging

# The child dispatches nothing while it copies, and must answer in time.
_PIECE_BYTES = 1 << 20


@dataclass(frozen=True)
class Stored:
    address: int
    paging: Paging
    stride: int
    shard_grid: tuple[int, int] | None

    def read(self, child: Child) -> Pages:
        pages = np.empty((self.paging.pages, self.paging.page_bytes), np.uint8)
        for holder, rows in self._shares():
            share = pages[rows]
            size = len(share) * self.stride
            data = b"".join(
                child.ask("read", self._in_dram, holder, self.address + at, count)
                for at, count in _pieces(size)
            )
            padded = np.frombuffer(data, np.uint8).reshape(-1, self.stride)
            share[:] = padded[:, : self.paging.page_bytes]
        return pages

    def write(self, child: Child, pages: Pages) -> None:
        for holder, rows in self._shares():
            share = pages.reshape(self.paging.pages, -1)[rows]
            data = np.pad(share, ((0, 0), (0, self.stride - self.paging.page_bytes))).tobytes()
            for at, count in _pieces(len(data)):
                child.ask("write", self._in_dram, holder, self.address + at, data[at : at + count])

    @property
    def _in_dram(self) -> bool:
        return self.shard_grid is None

    def _shares(self) -> Iterator[tuple[int, slice]]:
        """Each bank or core, and its pages."""
        if self.shard_grid is None:
            for bank in range(chip.DRAM_BANKS):
                yield bank, slice(bank, None, chip.DRAM_BANKS)
            return
        columns, rows = self.shard_grid
        each = -(-self.paging.pages // (columns * rows))
        for shard in range(columns * rows):
            core = shard // columns * chip.COLUMNS + shard % columns
            yield core, slice(shard * each, (shard + 1) * each)


def _pieces(size: int) -> Iterator[tuple[int, int]]:
    return ((at, min(_PIECE_BYTES, size - at)) for at in range(0, size, _PIECE_BYTES))
