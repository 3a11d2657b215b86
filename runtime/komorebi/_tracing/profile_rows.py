"""What a profile is made of."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class ProfileRow:
    """The card's cycles that one `cpu` spent `working` and `waiting` at one `line` of a `file`.

    `cpu` is one of a Tensix core's five, or such as `"cluster 1, X280 core 0"`.
    """

    file: str
    line: int
    cpu: str
    working: int
    waiting: int


def added(rows: Iterable[ProfileRow]) -> tuple[ProfileRow, ...]:
    """One row for each line and CPU, the longest first."""
    sums: dict[tuple[str, int, str], list[int]] = defaultdict(lambda: [0, 0])
    for row in rows:
        cycles = sums[row.file, row.line, row.cpu]
        cycles[0] += row.working
        cycles[1] += row.waiting
    longest_first = sorted(sums, key=lambda key: (-sum(sums[key]), key))
    return tuple(ProfileRow(*key, *sums[key]) for key in longest_first)


@dataclass(frozen=True)
class Use:
    """How much of a part of the card was `used`, and its `peak`, both in `unit`."""

    used: float
    peak: float
    unit: str

    @property
    def share(self) -> float:
        """From 0 to 1."""
        return min(self.used / self.peak, 1.0) if self.peak else 0.0
