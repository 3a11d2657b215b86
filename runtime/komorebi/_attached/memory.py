"""Where a tensor's pages lie on the card, and moving them in pieces of bounded size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from komorebi._attached.process import Child
from komorebi._backend import Pages
from komorebi._base import chip
from komorebi._base.paging import Paging
from komorebi._base.sharding import Sharding

# The child dispatches nothing while it copies, and must answer in time.
_PIECE_BYTES = 1 << 20


@dataclass(frozen=True)
class Stored:
    address: int
    paging: Paging
    stride: int
    sharding: Sharding | None

    def read(self, child: Child) -> Pages:
        pages = np.empty((self.paging.pages, self.paging.page_bytes), np.uint8)
        for holder, slots in self._shares():
            data = b"".join(
                child.ask("read", self.sharding is None, holder, self.address + at, count)
                for at, count in _pieces(len(slots) * self.stride)
            )
            padded = np.frombuffer(data, np.uint8).reshape(-1, self.stride)
            pages[slots[slots >= 0]] = padded[slots >= 0, : self.paging.page_bytes]
        return pages

    def write(self, child: Child, pages: Pages) -> None:
        in_dram = self.sharding is None
        for holder, slots in self._shares():
            share = pages.reshape(self.paging.pages, -1)[slots]
            share[slots < 0] = 0
            data = np.pad(share, ((0, 0), (0, self.stride - self.paging.page_bytes))).tobytes()
            for at, count in _pieces(len(data)):
                child.ask("write", in_dram, holder, self.address + at, data[at : at + count])

    def _shares(self) -> Iterable[tuple[int, NDArray[np.intp]]]:
        """Each bank or core, and the page in each of its places, or -1."""
        if self.sharding:
            return zip(self.sharding.cores, self.sharding.slots(), strict=False)
        banks = chip.DRAM_BANKS
        return ((bank, np.arange(bank, self.paging.pages, banks)) for bank in range(banks))


def _pieces(size: int) -> Iterator[tuple[int, int]]:
    return ((at, min(_PIECE_BYTES, size - at)) for at in range(0, size, _PIECE_BYTES))
