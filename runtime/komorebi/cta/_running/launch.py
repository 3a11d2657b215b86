"""What a launch returns."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from komorebi._base.arguments import shown
from komorebi._findings import Finding
from komorebi.cta._running.coverage import Coverage, Step, totals
from komorebi.cta._running.grid import Counts, Grid, Slice, number_of


@dataclass(frozen=True, eq=False, repr=False)
class Launch:
    """The commands that ran a grid, and the coverage that its CTAs recorded."""

    grid: Grid
    """The number of CTAs on each axis, x first."""
    slices: list[Slice]
    """The ids of the slices that ran."""
    commands: bytes
    """The command buffer."""
    log: str
    """A line for each command, as it was executed."""
    findings: list[Finding]
    """Its warnings."""
    _coverage: Coverage

    @property
    def microseconds(self) -> float:
        """Card time: the slices ran one after another."""
        return sum(each.microseconds for each in self.slices)

    def stores(self, name: str) -> NDArray[np.int64]:
        """How many times each element of this tensor was stored."""
        return self._counts(name, stores=True)

    def loads(self, name: str) -> NDArray[np.int64]:
        """How many times each element of this tensor was loaded."""
        return self._counts(name, stores=False)

    def steps(self, cta: Counts = 0) -> list[Step]:
        """What one CTA did. It is given by its `(x, y, z)`, or by its number in that order."""
        coverage = self._coverage
        return coverage.steps(coverage.records[coverage.rows_of(number_of(cta, self.grid))])

    def _counts(self, name: str, stores: bool) -> NDArray[np.int64]:
        shapes = self._coverage.shapes
        if not isinstance(name, str) or name not in shapes:
            raise KeyError(f"the kernel has no tensor {shown(name)}; it has {', '.join(shapes)}")
        return totals(self._coverage.accesses([name], stores), shapes[name])

    def __repr__(self) -> str:
        count, slices = self.grid[0] * len(self.slices), len(self.slices)
        of = f" of {math.prod(self.grid):,}" if count < math.prod(self.grid) else ""
        return (
            f"<Launch of {self._coverage.code.form.name!r}: {count:,}{of} CTAs in "
            f"{slices:,} slice{'s' * (slices != 1)}, {self.microseconds:,.1f} µs on the card>"
        )
