"""What is declared about an exercise."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from komorebi.course._checking.answer_files import Stored, as_cell, is_one_file, paths_of
from komorebi.course._checking.trial import KERNELS, THREAD, Trial

ID = re.compile(r"[1-9][0-9]{0,2}\.[1-9][0-9]{0,2}")


@dataclass(frozen=True)
class WrongAnswer:
    """A plausible mistake, called `name`: the solution with these `replacements` of its text.

    Its verdict must hold `says`.
    """

    name: str
    replacements: Mapping[str, str]
    says: str

    def source(self, solution: str) -> str:
        """The solution's text, with the replacements made."""
        for old, new in self.replacements.items():
            if old not in solution:
                raise ValueError(f"wrong answer {self.name!r}: the solution has no {old!r}")
            solution = solution.replace(old, new)
        return solution


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """An exercise whose answer becomes `file_name`: C or C++ beside the `given` files, or Python.

    Its `id` is the lesson's number, a dot, and a number of its own, and its `title` is for reports.
    `starter` and `solution` are files, or for an answer of several files a folder or a list, in
    which one is called `file_name`. `check` is called with each `Trial`. It earns all its
    `points` or none. `hints` open in turn, and `wrong_answers` holds each `WrongAnswer` that the
    check must catch. Verdicts show the `given` files. `hidden` maps more names to files that go
    beside the answer and are not shown, such as another exercise's solution. `task` is Markdown
    that `kmr export --exercises` puts above the starter. A `bug_hunt`'s starter is checked in the
    notebook as it stands.
    """

    _ID: ClassVar[re.Pattern[str]] = ID
    id: str
    title: str
    file_name: str
    starter: Stored
    solution: Stored
    check: Callable[[Trial], None]
    given: Sequence[Path] = ()
    hidden: Mapping[str, Path] = field(default_factory=dict, hash=False)
    task: str = ""
    hints: Sequence[str] = ()
    wrong_answers: Sequence[WrongAnswer] = ()
    points: float = 1
    bug_hunt: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.id, str) or not self._ID.fullmatch(self.id):
            raise ValueError(f'an exercise\'s id is text such as "16.1", not {self.id!r}')
        if not re.fullmatch(rf"({'|'.join(KERNELS)})\.cpp|thread\.c|\w+\.(py|ph)", self.file_name):
            kernels = ", ".join(f"{kernel}.cpp" for kernel in KERNELS)
            raise ValueError(
                f"exercise {self.id}: file_name must be {kernels}, {THREAD}, a .ph or a .py file"
            )
        if not 0 <= self.points < math.inf:
            raise ValueError(f"exercise {self.id}: points must be 0 or more, not {self.points}")
        for file in files_of(self):
            if not file.is_file():
                raise FileNotFoundError(f"exercise {self.id}: {file} does not exist")
        for stored in (self.starter, self.solution):
            names = [path.name for path in paths_of(stored)]
            if not is_one_file(stored) and self.file_name not in names:
                raise ValueError(f"exercise {self.id}: {stored} has no {self.file_name}")

    @property
    def lesson(self) -> int:
        """The first number of the id."""
        return int(self.id.partition(".")[0])


def supplied(exercise: Exercise) -> dict[str, Path]:
    """The program's other files, by the names that they have beside the answer."""
    return {file.name: file for file in exercise.given} | dict(exercise.hidden)


def files_of(exercise: Exercise) -> list[Path]:
    """All that its declaration names."""
    stored = exercise.starter, exercise.solution, [*supplied(exercise).values()]
    return [path for one in stored for path in paths_of(one)]


def starter_of(exercise: Exercise) -> str:
    """As its cell has it, under the first line."""
    return as_cell(exercise.starter, exercise.file_name)


def solution_of(exercise: Exercise) -> str:
    return as_cell(exercise.solution, exercise.file_name)


def has_several_files(exercise: Exercise) -> bool:
    return not is_one_file(exercise.starter)


def is_cta(exercise: Exercise) -> bool:
    return exercise.file_name.endswith(".ph")


def is_python(exercise: Exercise) -> bool:
    return exercise.file_name.endswith(".py")
