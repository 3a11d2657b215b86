"""Cutting a tensor into shards, each of which lies in one core's L1."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from komorebi import _card
from komorebi._base import arguments, chip
from komorebi._base.paging import Paging

_SIDE = 32
_WAYS = ("height", "width", "block")
_SHARDED = 1  # the first of the accessor's arguments, as tt-metal numbers it
_MARKS = 1021  # as in komorebi/virtual/placement.h

ShardGrid = tuple[int, int] | Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Sharding:
    """The tensor is a matrix of pages. Its shards go to `cores` row by row.

    `whole` and `shard` are their rows and columns of pages. A shard at an edge may not be full, and
    the last cores may get none.
    """

    cores: tuple[int, ...]
    whole: tuple[int, int]
    shard: tuple[int, int]

    @classmethod
    def in_runs(cls, pages: int, cores: Sequence[int]) -> "Sharding":
        return cls(tuple(cores), (pages, 1), (_pieces(pages, len(cores)), 1))

    @property
    def shard_pages(self) -> int:
        return math.prod(self.shard)

    def slots(self) -> NDArray[np.intp]:
        """For each shard, the page in each of its places, or -1."""
        (rows, columns), (down, across) = self.whole, self.shard
        pages = np.arange(rows * columns).reshape(rows, columns)
        padded = np.pad(pages, ((0, -rows % down), (0, -columns % across)), constant_values=-1)
        blocks = padded.reshape(-1, down, _pieces(columns, across), across).swapaxes(1, 2)
        return blocks.reshape(-1, self.shard_pages)

    def accessor_args(self, stride: int) -> tuple[int, ...]:
        """As tt-metal's TensorAccessorArgs reads them."""
        places = [x << 8 | y for x, y in map(_card.coordinates, self.cores)]
        pairs = (a | b << 16 for a, b in zip(places[::2], [*places[1::2], 0], strict=False))
        rank = 1 if self.whole[1] == 1 else 2
        shapes = *self.whole[:rank], *self.shard[:rank]
        return _SHARDED, stride, rank, len(self.cores), *shapes, *pairs

    def native(self) -> _card.Sharding:
        words = self.accessor_args(0)[5:]
        mark = functools.reduce(lambda total, word: (total * 31 + word) % _MARKS, words, 0) + 1
        return _card.Sharding([*self.cores], self.whole[1], *self.shard, mark)


def sharded(paging: Paging, shard_grid: object, shard: object) -> tuple[Paging, Sharding | None]:
    """From `Session.tensor`'s arguments. Where shards split a row, each piece becomes a page."""
    if shard_grid is None:
        if shard is not None:
            raise ValueError("shard needs a shard_grid, which says what cores hold the shards")
        return paging, None
    cores, grid = _cores(shard_grid)
    if shard is None:
        return paging, Sharding.in_runs(paging.pages, cores)

    side = _SIDE if paging.layout == "tile" else 1
    height, width = math.prod(paging.shape[:-1]) // side, paging.shape[-1] // side
    if isinstance(shard, str):
        way = arguments.choice(shard, "shard", _WAYS)
        if way == "block" and grid is None:
            raise ValueError(
                'shard="block" needs shard_grid=(columns, rows). With a list of cores, give the '
                "shard's own shape, as in shard=(64, 128)"
            )
        cuts = {"height": (1, len(cores)), "width": (len(cores), 1), "block": grid or (1, 1)}[way]
        down, across = _pieces(height, cuts[1]), _pieces(width, cuts[0])
        # A block's column of the tensor is its column of the grid, even if the last ones are empty.
        cores.sort(key=lambda core: way == "block" and core % chip.COLUMNS * across >= width)
    else:
        down, across = _shape(shard, side, (height, width))
    if (needed := _pieces(height, down) * _pieces(width, across)) > len(cores):
        raise ValueError(
            f"shards of {down * side} x {across * side} cut this {height * side} x {width * side} "
            f"tensor into {needed}, but shard_grid has only {len(cores)} cores"
        )
    if side == 1:
        if width % across:
            raise ValueError(
                f"shards that are {across} wide do not divide rows of {width} values: pad the "
                'rows, or use layout="tile"'
            )
        width, across = width // across, 1
        paging = replace(paging, pages=height * width, page_bytes=paging.page_bytes // width)
    return paging, Sharding(tuple(cores), (height, width), (down, across))


def _pieces(size: int, each: int) -> int:
    return -(-size // each)


def _cores(shard_grid: object) -> tuple[list[int], tuple[int, int] | None]:
    """With the columns and rows of the grid, if it is one."""
    given = arguments.listed(shard_grid, "shard_grid", "two numbers, (columns, rows)")
    if given and all(isinstance(one, tuple | list) for one in given):
        return arguments.cores(given), None
    if len(given) != 2:
        raise ValueError(
            "shard_grid must be (columns, rows), or a list of cores as (x, y), "
            f"not {arguments.shown(shard_grid)}"
        )
    columns = arguments.whole(given[0], "shard_grid's columns", 1, chip.COLUMNS)
    rows = arguments.whole(given[1], "shard_grid's rows", 1, chip.ROWS)
    return [y * chip.COLUMNS + x for y in range(rows) for x in range(columns)], (columns, rows)


def _shape(shard: object, side: int, whole: tuple[int, int]) -> tuple[int, int]:
    """In tiles, if `side` is a tile's."""
    given = arguments.listed(shard, "shard, unless it is a word,", "two sizes, (rows, columns)")
    if len(given) != 2:
        raise ValueError(
            f"shard must be one of {', '.join(map(repr, _WAYS))}, or a shard's (rows, columns), "
            f"not {arguments.shown(shard)}"
        )
    rows = arguments.whole(given[0], "a shard's rows", 1, chip.L1_BYTES)
    columns = arguments.whole(given[1], "a shard's columns", 1, whole[1] * side)
    if rows % side or columns % side:
        raise ValueError(f"a shard of {rows} x {columns} is not made of whole 32 x 32 tiles")
    return rows // side, columns // side
