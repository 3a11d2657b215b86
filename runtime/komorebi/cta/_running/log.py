"""The coverage log that the running kernel leaves in DRAM. komorebi/cta/log.hpp writes it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from komorebi import Tensor
from komorebi.cta._codegen.tensix import PAGE_BYTES

MOST_BYTES = 128 << 20
SEGMENT_SLOTS = 20
OUT_OF_ROOM = 1 << 30
_USED, _CONTINUED, _OVERFLOWED = 0xFFFF, 1 << 16, 1 << 17


class Log:
    def __init__(self, allocate: Callable[[int], Tensor], cores: int) -> None:
        """`allocate` gives a tensor of that many pages."""
        self._cores = cores
        count = (MOST_BYTES // PAGE_BYTES // cores).bit_length() - 1
        self._segments = [allocate(cores << number) for number in range(count)]
        self.overflowed: list[int] = []  # cores

    @property
    def words(self) -> list[int]:
        """The kernel's `LogPlace`."""
        addresses = [segment.address for segment in self._segments]
        return [self._cores, len(addresses), *addresses, *[0] * (SEGMENT_SLOTS - len(addresses))]

    def records(self, record_words: int) -> NDArray[np.int32]:
        """A row for each: its site, its CTA and its values. Each CTA's are together, in order."""
        found = []
        going = np.ones(self._cores, bool)
        for segment in self._segments:
            if not going.any():
                break
            pages = segment.read_bytes().view(np.int32).reshape(-1, self._cores, PAGE_BYTES // 4)
            headers = pages[..., 0]
            continued = np.logical_and.accumulate([going, *(headers & _CONTINUED != 0)])
            headers, going = np.where(continued[:-1], headers, 0), continued[-1]
            self.overflowed += np.nonzero(headers & _OVERFLOWED)[1].tolist()
            used = np.arange(pages.shape[2] - 1) < (headers & _USED)[..., None]
            found.append(pages[..., 1:][used].reshape(-1, record_words))
        records = np.concatenate(found)
        return records[np.argsort(records[:, 1], kind="stable")]
