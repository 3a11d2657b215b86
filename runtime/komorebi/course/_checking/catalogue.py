"""Finding the course's lessons, and its exercises or an instructor's."""

import functools
import re
import runpy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from komorebi.course._checking.exercise import ID, Exercise
from komorebi.course._checking.problem import Problem
from komorebi.course._errors import WrongCall

DECLARATIONS = "checks.py"
PROBLEMS = "problems"
SELECTION = "16, 15-23 or 16,20"
EXERCISE_SELECTION = "16, 15-23, 16,20 or the one exercise 16.1"
_RANGE = re.compile(r"\s*([0-9]{1,3})\s*(?:-\s*([0-9]{1,3})\s*)?")


@dataclass(frozen=True)
class Lesson:
    """A folder `NN_name`, which holds `name.ipynb`, its pictures and `exercises/`."""

    number: int
    folder: Path

    @property
    def notebook(self) -> Path:
        return self.folder / f"{self.folder.name.partition('_')[2]}.ipynb"

    @property
    def is_problem(self) -> bool:
        return self.folder.parent == lessons_folder() / PROBLEMS

    @property
    def id(self) -> str:
        """Such as `16` or `P3`."""
        return f"{'P' * self.is_problem}{self.number}"

    @property
    def path(self) -> str:
        """The notebook's, from the top of a copy."""
        return f"{f'{PROBLEMS}/' * self.is_problem}{self.folder.name}/{self.notebook.name}"


def course_version() -> str:
    return metadata.version("komorebi-course")


def checkout() -> Path | None:
    """The repository that this code runs from, unless it came in a wheel."""
    runtime = Path(__file__).resolve().parents[3]
    return runtime.parent if runtime.name == "runtime" else None


def lessons_folder() -> Path:
    return (checkout() or Path(__file__).resolve().parents[1]) / "lessons"


def book_folder() -> Path:
    """The book's pages, as their Markdown."""
    return (checkout() or Path(__file__).resolve().parents[1]) / "book"


def lessons() -> dict[int, Lesson]:
    return _numbered_in(lessons_folder())


def problem_pages() -> dict[int, Lesson]:
    """A problem's folder is laid out as a lesson's, and numbered as the problem."""
    return _numbered_in(lessons_folder() / PROBLEMS)


def pages() -> list[Lesson]:
    return [*lessons().values(), *problem_pages().values()]


def _numbered_in(parent: Path) -> dict[int, Lesson]:
    folders = sorted(parent.glob("[0-9][0-9]_*/"))
    found = (Lesson(int(path.name[:2]), path) for path in folders)
    # A folder may hold only an example program.
    return {lesson.number: lesson for lesson in found if lesson.notebook.is_file()}


@functools.cache
def exercises(private: Path | None = None) -> dict[str, Exercise]:
    """By id, in order. One in the folder `private` replaces the course's of the same id."""
    ours = {id: one for each in lessons().values() for id, one in _declared_in(each.folder).items()}
    return _in_order(ours | (private_exercises(private) if private else {}))


@functools.cache
def problems() -> dict[str, Problem]:
    """By id, in order."""
    declared = _declared_in(lessons_folder() / PROBLEMS)
    return {id: one for id, one in declared.items() if isinstance(one, Problem)}


def private_exercises(folder: Path) -> dict[str, Exercise]:
    if own := _declared_in(folder):
        return _in_order(own)
    raise WrongCall(f"{folder} holds no {DECLARATIONS} that declares an exercise")


def _in_order(found: dict[str, Exercise]) -> dict[str, Exercise]:
    return dict(sorted(found.items(), key=lambda item: tuple(map(int, item[0].split(".")))))


@functools.cache
def find_exercise(id: str) -> Exercise | None:
    """It loads only that lesson's, since a notebook waits for it."""
    lesson = {page.id: page for page in pages()}.get(id.partition(".")[0])
    return _declared_in(lesson.folder).get(id) if lesson else None


def _declared_in(folder: Path) -> dict[str, Exercise]:
    found = {}
    for file in sorted(folder.rglob(DECLARATIONS)):
        if any(part[0] == "." for part in file.relative_to(folder).parts):
            continue
        try:
            declared = runpy.run_path(str(file)).get("EXERCISES")
        except Exception as error:
            raise WrongCall(f"cannot load {file}: {type(error).__name__}: {error}") from error
        if not isinstance(declared, list) or not all(isinstance(e, Exercise) for e in declared):
            raise WrongCall(f"{file} must set EXERCISES to a list of Exercise")
        for exercise in declared:
            if exercise.id in found:
                raise WrongCall(f"{file} declares exercise {exercise.id} a second time")
            found[exercise.id] = exercise
    return found


def select_exercises(text: str, known: Mapping[str, Exercise]) -> list[Exercise]:
    """In order. Beside lessons, `text` may list exercises such as `16.1`."""
    ids: set[str] = set()
    for part in map(str.strip, text.split(",")):
        if part in known:
            ids.add(part)
        elif ID.fullmatch(part):
            lesson = part.partition(".")[0]
            has = ", ".join(id for id in known if id.startswith(f"{lesson}.")) or "none"
            raise WrongCall(f"there is no exercise {part}: lesson {lesson} has {has}")
        else:
            numbers = select_lessons(part, (e.lesson for e in known.values()), EXERCISE_SELECTION)
            ids |= {id for id, exercise in known.items() if exercise.lesson in numbers}
    return [exercise for id, exercise in known.items() if id in ids]


def select_problem(text: str) -> Problem | None:
    """None if `text` is not written like a problem's id."""
    id = text.strip().upper()
    if not re.fullmatch("P[0-9]+", id):
        return None
    if id not in problems():
        raise WrongCall(f"there is no problem {id}: the course has {', '.join(problems())}")
    return problems()[id]


def select_lessons(text: str, known: Iterable[int], forms: str = SELECTION) -> list[int]:
    """Those of the `known` lessons that `16`, `15-23` or `16,20` selects."""
    numbers = sorted(set(known))
    selected: set[int] = set()
    for part in text.split(","):
        match = _RANGE.fullmatch(part)
        if match is None:
            raise WrongCall(f"{text!r} does not select lessons: write {forms}")
        found = {n for n in numbers if int(match[1]) <= n <= int(match[2] or match[1])}
        if not found:
            listed = ", ".join(map(str, numbers))
            raise WrongCall(f"{part.strip()} selects no lesson: the course has {listed}")
        selected |= found
    return sorted(selected)
