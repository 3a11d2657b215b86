"""A scored problem: an exercise whose right answers are ranked by their modelled cycles."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from komorebi.course._checking.answer_files import Stored, paths_of
from komorebi.course._checking.exercise import Exercise

MEDALS = ("bronze", "silver", "gold")
PROBLEM_ID = re.compile(r"P[1-9][0-9]?")
# An answer with a reference's ideas should earn its medal, however its loops are written.
_SLACK_PERCENT = 10
# Other values may cost an honest answer a little more. One that knows the scored values cannot
# hide behind them.
_MOST_VARIATION = 1.25


@dataclass(frozen=True)
class Reference:
    """A solution with these `files`, which adds `idea` to the one before and takes `cycles`."""

    idea: str
    files: Stored
    cycles: int

    @property
    def mark(self) -> int:
        """The most cycles that earn its medal."""
        return self.cycles * (100 + _SLACK_PERCENT) // 100


def built_on(folder: Path, *medals: str) -> list[Path]:
    """The last medal's files, where each medal's folder holds only those that it changes."""
    return [*{file.name: file for one in medals for file in paths_of(folder / one)}.values()]


@dataclass(frozen=True, kw_only=True)
class Problem(Exercise):
    """Its `check` calls `score`, from `trial.py`, and its notebook follows the lesson `after`.

    `references` are for bronze, silver and gold, and the first is the `solution`. No answer can
    take fewer than `limit` cycles, and `limit_is` ends the sentence "The hardware needs that to".
    """

    _ID: ClassVar[re.Pattern[str]] = PROBLEM_ID
    after: int
    references: Sequence[Reference]
    limit: int
    limit_is: str
    file_name: str = "host.py"
    solution: Stored = field(init=False)

    def __post_init__(self) -> None:
        bronze, silver, gold = self.references
        if not (bronze.cycles > silver.mark and silver.cycles > gold.mark > self.limit):
            raise ValueError(f"problem {self.id}: each reference must miss the next medal's mark")
        object.__setattr__(self, "solution", bronze.files)
        super().__post_init__()

    @property
    def lesson(self) -> int:
        return self.after

    @property
    def number(self) -> int:
        return int(self.id[1:])

    @property
    def marks(self) -> dict[str, int]:
        return {medal: one.mark for medal, one in zip(MEDALS, self.references, strict=True)}

    def medal_for(self, cycles: int) -> str | None:
        return next((medal for medal in MEDALS[::-1] if cycles <= self.marks[medal]), None)

    def standing(self, cycles: int) -> str:
        """How far these cycles are from the next medal, and from the hardware's limit."""
        medal = self.medal_for(cycles)
        said = f"It takes {cycles:,} modelled cycles, which earns {medal or 'no medal yet'}."
        if missed := [name for name, mark in self.marks.items() if cycles > mark]:
            said += f" For {missed[0]} it may take at most {self.marks[missed[0]]:,}."
        return (
            f"{said} Its time is {cycles / self.limit:,.1f} times the hardware's limit of "
            f"{self.limit:,} cycles, which it needs to {self.limit_is}."
        )


def score_of(scored: int, other: int) -> int:
    """From the cycles on the values that every answer is scored on, and on other values."""
    return other if other > scored * _MOST_VARIATION else scored
