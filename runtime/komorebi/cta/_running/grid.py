"""Grids of CTAs, and their slices."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from komorebi._base import arguments
from komorebi.cta._language import form as f
from komorebi.cta._source import LaunchError

Counts = int | Sequence[int]
Grid = tuple[int, int, int]
MOST_CTAS = 1 << 20
MOST_SLICES = 1 << 16


class Slice(int):
    """A run-slice command that was executed. As a number it is the slice's id."""

    y: int
    z: int
    instances: int
    cores: int
    """How many shared its instances: instance `i` ran on core `i % cores`."""
    microseconds: float

    @property
    def id(self) -> int:
        return int(self)


def executed_slice(id: int, **facts: float) -> Slice:
    made = Slice(id)
    vars(made).update(facts)
    return made


def grid(global_size: Counts, local_size: Counts) -> tuple[int, ...]:
    """The number of work-groups on each axis. Each local size must divide its global size."""
    totals, groups = _counts(global_size, "global_size"), _counts(local_size, "local_size")
    if len(totals) != len(groups):
        raise LaunchError(f"global_size has {len(totals)} axes, but local_size has {len(groups)}.")
    for axis, total, group in zip(f.AXES, totals, groups, strict=False):
        if total % group:
            raise LaunchError(
                f"On axis {axis}, the local size {group} does not divide the global size {total}."
            )
    return tuple(total // group for total, group in zip(totals, groups, strict=True))


def checked_grid(given: object) -> Grid:
    x, y, z = (*_counts(given, "grid"), 1, 1)[:3]
    if x * y * z > MOST_CTAS or y * z > MOST_SLICES:
        raise LaunchError(
            f"The grid {x} x {y} x {z} is too large: a launch has at most {MOST_CTAS:,} CTAs, in "
            f"{MOST_SLICES:,} slices. Give each CTA more to do."
        )
    return x, y, z


def covering_grid(form: f.Form, extents: Mapping[str, int]) -> Grid:
    """`ceil(extent / tile)` on each axis, going by where the kernel's CTAs store."""
    if not form.covers:
        raise LaunchError(
            f"The grid of `{form.name}` cannot be worked out: none of its stores starts at a "
            "constant times ctx.block.x, .y or .z."
        )
    counts = [1, 1, 1]
    for axis, (apart, extent) in form.covers.items():
        size = extents[extent.name] if isinstance(extent, f.Scalar) else f.known(extent) or 1
        counts[axis] = math.ceil(size / apart)
    return counts[0], counts[1], counts[2]


def checked_slices(given: object, grid: Grid) -> Sequence[int]:
    count = grid[1] * grid[2]
    if given is None:
        return range(count)
    listed = arguments.listed(given, "slices", "slice ids")
    ids = [int(arguments.whole(id, "a slice's id", 0, count - 1)) for id in listed]
    for id, times in Counter(ids).items():
        if times > 1:
            raise LaunchError(f"slices has {id} more than once, and a launch runs each CTA once.")
    return ids


def position_of(number: int, grid: Grid) -> Grid:
    return number % grid[0], number // grid[0] % grid[1], number // (grid[0] * grid[1])


def number_of(cta: Counts, grid: Grid) -> int:
    """A CTA is given by its `(x, y, z)`, or by its number in that order."""
    if not np.iterable(cta):
        return arguments.whole(cta, "a CTA's number", 0, math.prod(grid) - 1)
    given = arguments.listed(cta, "a CTA", "up to three numbers, (x, y, z)")
    if not 0 < len(given) <= 3:
        raise ValueError(f"a CTA is (x,), (x, y) or (x, y, z), not {arguments.shown(cta)}")
    x, y, z = (
        arguments.whole(value, f"the CTA's {axis}", 0, count - 1)
        for value, axis, count in zip([*given, 0, 0], f.AXES, grid, strict=False)
    )
    return (z * grid[1] + y) * grid[0] + x


def describe_cta(number: int, grid: Grid) -> str:
    axes = 3 if grid[2] > 1 else 2 if grid[1] > 1 else 1
    return f"CTA {position_of(number, grid)[:axes] if axes > 1 else number}"


def _counts(given: Any, name: str) -> list[int]:
    counts = arguments.listed(given, name, "counts") if np.iterable(given) else [given]
    if not 0 < len(counts) <= 3:
        raise LaunchError(f"{name} must have one to three counts, x first, not {len(counts)}.")
    return [
        arguments.whole(count, f"{name}'s {axis} count", 1)
        for count, axis in zip(counts, f.AXES, strict=False)
    ]
