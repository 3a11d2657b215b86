"""What a launch returns."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from komorebi import Debugger, KomorebiError, Run
from komorebi._base.arguments import LARGEST_WORD, WrongKind, shown, whole
from komorebi._base.paging import as_array
from komorebi._findings import Finding, identity_of
from komorebi.cta._running.coverage import CTA, Coverage, Step, totals
from komorebi.cta._running.grid import Counts, Grid, Slice, number_of
from komorebi.cta._running.outline import JointStep, Outline, joint_steps, outline_of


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
    _blamed: Mapping[object, Sequence[int]]
    _run: Run | None = None

    @property
    def microseconds(self) -> float:
        """Card time: the slices ran one after another."""
        return sum(each.microseconds for each in self.slices)

    def stores(self, name: str, weights: ArrayLike | None = None) -> NDArray[np.int64]:
        """How many times each element of this tensor was stored.

        `weights` has a whole number for each slice id. A store then counts as its slice's weight.
        """
        return self._counts(name, True, weights)

    def loads(self, name: str) -> NDArray[np.int64]:
        """How many times each element of this tensor was loaded."""
        return self._counts(name, False, None)

    def number_of(self, cta: Counts) -> int:
        """A CTA's number. It is given by its `(x, y, z)`, or by its number in that order."""
        return number_of(cta, self.grid)

    def steps(self, cta: Counts = 0, most: int | None = None) -> list[Step]:
        """What one CTA did, or the first `most` steps of that. `cta` is as in `number_of`."""
        coverage = self._coverage
        rows = coverage.rows_of(self.number_of(cta))
        records = coverage.records[rows]
        if most is not None:
            records = records[coverage.step_numbers[rows] < _checked_most(most)]
        return coverage.steps(records)

    def place_of(self, finding: Finding) -> tuple[int, int] | None:
        """The numbers of the CTA and of its step that a finding tells of, if it tells of one."""
        if not isinstance(finding, Finding):
            raise WrongKind(f"place_of takes one of the launch's findings, not {shown(finding)}")
        record = self._blamed.get(identity_of(finding))
        return None if record is None else self._coverage.place_of(record)

    def joint_steps(self, most: int) -> list[JointStep]:
        """The first `most` steps of all CTAs together.

        Each has its `statement`, how many `ctas` took it, their `masked` elements, and `boxes`.
        A box encloses one access of all of them, and has `tensor`, `stores`, `start` and `shape`.
        """
        return joint_steps(self._coverage, _checked_most(most))

    def outline(self) -> Outline:
        """The kernel that ran: its `name`, `source`, `threads` and `shared_bytes`, and these.

        - `tensors`, by name, have `type`, `element_bytes`, `shape` and `is_output`.
        - `statements`, by a step's `statement`, have `line`, the `elements` that one stores (0 if
          that varies) and its live `tiles`, each as `(name, offset, bytes)` in shared memory.
        - `step_counts` has how many steps each CTA took, by its number.
        """
        return outline_of(self._coverage)

    def debug(self, core: int | None = None) -> Debugger:
        """A `Debugger` on the C++ that the kernel was compiled to, as one core ran it."""
        if self._run is None:
            raise KomorebiError("This launch ran in another process, so it cannot be debugged.")
        return self._run.debug(core, "writer")

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_run": None}

    def _counts(self, name: str, stores: bool, weights: ArrayLike | None) -> NDArray[np.int64]:
        shapes = self._coverage.shapes
        if not isinstance(name, str) or name not in shapes:
            raise KeyError(f"the kernel has no tensor {shown(name)}; it has {', '.join(shapes)}")
        accesses = self._coverage.accesses([name], stores)
        if weights is None:
            return totals(accesses, shapes[name])
        by_slice, count = as_array(weights), self.grid[1] * self.grid[2]
        if by_slice.shape != (count,) or by_slice.dtype.kind not in "iu":
            raise ValueError(
                f"weights must be {count} whole numbers, one for each slice, not {shown(weights)}"
            )
        return totals(accesses, shapes[name], by_slice[accesses[:, CTA] // self.grid[0]])

    def __repr__(self) -> str:
        count, slices = self.grid[0] * len(self.slices), len(self.slices)
        of = f" of {math.prod(self.grid):,}" if count < math.prod(self.grid) else ""
        return (
            f"<Launch of {self._coverage.code.form.name!r}: {count:,}{of} CTAs in "
            f"{slices:,} slice{'s' * (slices != 1)}, {self.microseconds:,.1f} µs on the card>"
        )


def _checked_most(most: object) -> int:
    return whole(most, "most", 0, LARGEST_WORD)
