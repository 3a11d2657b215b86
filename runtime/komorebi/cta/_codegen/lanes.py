"""How a GPU would spread a slice over its threads, and the 128-byte lines that one warp touches."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from komorebi.cta._language import form as f

LINE_BYTES = 128
WIDE = 4


def may_move_fours(statement: f.Statement) -> bool:
    """Whether its threads take four neighbours each, if its slices are unmasked and aligned."""
    if not isinstance(statement, f.Store):
        return False
    target = statement.target
    row = target.axes[-1].length
    regions = f.regions_of(statement)
    slices = [region for region in regions if region.memory.is_tensor]
    operations = {
        part.operation for part in f.parts_of(statement.value) if isinstance(part, f.Apply)
    }
    return (
        bool(slices)
        and (f.known(row) or 1) % WIDE == 0
        and all(region.type == "f32" and region.axes[-1].length == row for region in slices)
        and all(region == target for region in regions if region.memory == target.memory)
        and operations.isdisjoint(f.WHOLE_TILE)
    )


def rows_are_aligned(start: Sequence[int], shape: Sequence[int], extents: Sequence[int]) -> bool:
    strides = [math.prod(extents[axis + 1 :]) for axis in range(len(extents))]
    offset = sum(index * stride for index, stride in zip(start, strides, strict=True))
    apart = [stride for stride, length in zip(strides[:-1], shape, strict=False) if length > 1]
    return all(value % WIDE == 0 for value in (offset, *apart))


@dataclass(frozen=True)
class Access:
    """A slice of a tensor that one CTA loaded or stored in one step, as its core recorded it."""

    tensor: str
    stores: bool
    start: tuple[int, ...]
    shape: tuple[int, ...]
    unmasked: tuple[slice, ...]
    """The part that exists, as an index into the tensor's array."""
    width: int
    """The neighbours that each thread of a GPU would take at a time."""
    _threads: int
    _extents: tuple[int, ...]
    _element_bytes: int

    @property
    def masked(self) -> int:
        return math.prod(self.shape) - math.prod(part.stop - part.start for part in self.unmasked)

    @property
    def busy_threads(self) -> int:
        """A masked element is no work to store. In a load it is a zero, unless all are masked."""
        count = math.prod(self.shape)
        if self.masked == count:
            return 0
        if not (self.stores and self.masked):
            return min(self._threads, -(-count // self.width))
        within = (
            np.arange(part.start, part.stop) - start
            for part, start in zip(self.unmasked, self.start, strict=True)
        )
        elements = np.ravel_multi_index(np.ix_(*within), self.shape)
        return len(np.unique(elements // self.width % self._threads))

    @property
    def passes(self) -> int:
        return -(-math.prod(self.shape) // (self.width * self._threads))

    @property
    def lanes(self) -> list[list[int | None]]:
        """For each lane of warp 0 in its first pass, its elements' flat indices; None if masked."""
        count = min(math.prod(self.shape), f.LANES * self.width)
        flat, exists = np.zeros(count, np.int64), np.ones(count, bool)
        positions = np.unravel_index(np.arange(count), self.shape) if count else ()
        for axis, position in enumerate(positions):
            index, part = position + self.start[axis], self.unmasked[axis]
            exists &= (index >= part.start) & (index < part.stop)
            flat = flat * self._extents[axis] + index
        elements = [int(index) if real else None for index, real in zip(flat, exists, strict=True)]
        return [elements[lane * self.width :][: self.width] for lane in range(f.LANES)]

    @property
    def lines(self) -> dict[int, int]:
        """The lines that those lanes touch, with the bytes that they use of each."""
        size = self._element_bytes
        used = Counter(e * size // LINE_BYTES for lane in self.lanes for e in lane if e is not None)
        return {line: count * size for line, count in sorted(used.items())}

    @property
    def extra_lines(self) -> list[int]:
        """Those beyond what the bytes need: the least used, and the later of two used alike."""
        lines = self.lines
        ideal = -(-sum(lines.values()) // LINE_BYTES)
        return sorted(sorted(lines, key=lambda line: (-lines[line], line))[ideal:])

    def __str__(self) -> str:
        axes = (
            f"{start} :+ {length}" for start, length in zip(self.start, self.shape, strict=True)
        )
        return f"{self.tensor}[{', '.join(axes)}]"

    def __repr__(self) -> str:
        return f"<{'store' if self.stores else 'load'} of {self}, {self.masked} masked>"
