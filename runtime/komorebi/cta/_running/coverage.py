"""What the log says that each CTA did, and how often each element was touched."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from komorebi.cta._codegen import lanes
from komorebi.cta._codegen.lanes import Access
from komorebi.cta._codegen.tensix import Tensix
from komorebi.cta._language import form as f

Records = NDArray[np.int32]
SITE, CTA, VALUES = 0, 1, 2


@dataclass(frozen=True)
class Step:
    """One statement that touches a tile or a tensor, on one turn of its loops."""

    line: int
    accesses: tuple[Access, ...]
    tiles: Mapping[str, int]
    """The bytes of each tile that is alive."""
    statement: int = field(repr=False)
    """Its key in the outline's `statements`."""


class Coverage:
    def __init__(
        self, code: Tensix, shapes: Mapping[str, tuple[int, ...]], records: Records
    ) -> None:
        self.code = code
        self.shapes = shapes
        self.records = records

    def accesses(
        self, tensors: Collection[str], stores: bool, among: Records | None = None
    ) -> Records:
        records = self.records if among is None else among
        sites = [
            number
            for number, site in enumerate(self.code.sites)
            if site.region and site.region.memory.name in tensors and site.stores == stores
        ]
        return records[np.isin(records[:, SITE], sites)]

    @cached_property
    def step_numbers(self) -> NDArray[np.int64]:
        """For each record, which of its CTA's steps it belongs to."""
        sites = [n for n, site in enumerate(self.code.sites) if isinstance(site.statement, f.Step)]
        starts = np.isin(self.records[:, SITE], sites)
        so_far = np.cumsum(starts)
        firsts = np.searchsorted(self.records[:, CTA], self.records[:, CTA])
        return np.asarray(so_far - (so_far - starts)[firsts] - 1)

    def rows_of(self, cta: int) -> slice:
        return slice(*np.searchsorted(self.records[:, CTA], [cta, cta + 1]))

    def place_of(self, row: Sequence[int]) -> tuple[int, int]:
        """The CTA that made this record, and the step at which it first did."""
        rows = self.rows_of(row[CTA])
        first = (self.records[rows] == row).all(axis=1).argmax()
        return row[CTA], max(0, int(self.step_numbers[rows][first]))

    def steps(self, records: Records) -> list[Step]:
        """`records` are whole steps of one CTA."""
        steps: list[tuple[int, list[list[int]]]] = []
        for row in records.tolist():
            site = self.code.sites[row[SITE]] if row[SITE] < len(self.code.sites) else None
            if site and isinstance(site.statement, f.Step):
                steps.append((row[SITE], []))
            elif site and site.region:
                steps[-1][1].append(row)
        return [self._step(number, rows) for number, rows in steps]

    def _step(self, number: int, rows: list[list[int]]) -> Step:
        step = self.code.sites[number].statement
        widths: dict[f.Statement, int] = {}
        for row in rows:
            statement, access = self.code.sites[row[SITE]].statement, self.access(row)
            if statement not in widths:
                widths[statement] = lanes.WIDE if lanes.may_move_fours(statement) else 1
            extents = self.shapes[access.tensor]
            if access.masked or not lanes.rows_are_aligned(access.start, access.shape, extents):
                widths[statement] = 1
        accesses = (self.access(row, widths[self.code.sites[row[SITE]].statement]) for row in rows)
        tiles = {tile.name: f.bytes_of(tile) for tile in self.code.tiles.alive(step)}
        return Step(step.place.line, tuple(accesses), tiles, number)

    def access(self, row: list[int], width: int = 1) -> Access:
        site = self.code.sites[row[SITE]]
        assert site.region
        tensor = site.region.memory
        values = row[VALUES : VALUES + 4 * len(tensor.shape)]
        start, length, first, end = (tuple(values[field::4]) for field in range(4))
        unmasked = tuple(
            slice(at + low, at + high) if low < high else slice(0, 0)
            for at, low, high in zip(start, first, end, strict=True)
        )
        return Access(
            tensor.name,
            site.stores,
            start,
            length,
            unmasked,
            width,
            self.code.form.threads,
            self.shapes[tensor.name],
            f.BYTES[tensor.type],
        )


def boxes(records: Records, rank: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each access's first unmasked index and the one past its last, as `[accesses, rank]`."""
    axes = records[:, VALUES : VALUES + 4 * rank].astype(np.int64).reshape(len(records), rank, 4)
    return axes[..., 0] + axes[..., 2], axes[..., 0] + axes[..., 3]


def totals(records: Records, shape: tuple[int, ...], weights: Any = 1) -> NDArray[np.int64]:
    """For each element, the sum of the weights of the accesses that have it."""
    low, high = boxes(records, len(shape))
    real = (low < high).all(axis=1)
    weights = np.broadcast_to(np.asarray(weights, np.int64), len(records))
    # Mark each box's corners, and let running sums fill it in.
    sums = np.zeros(shape, np.int64)
    for corner in itertools.product((False, True), repeat=len(shape)):
        at = np.where(corner, high, low)
        inside = real & (at < shape).all(axis=1)
        np.add.at(sums, tuple(at[inside].T), (-1) ** sum(corner) * weights[inside])
    for axis in range(len(shape)):
        np.cumsum(sums, axis, out=sums)
    return sums
