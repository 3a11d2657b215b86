"""Finding the course's lessons and their exercises."""

import functools
import runpy
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from komorebi.course._exercise import Exercise


class UnknownExercise(LookupError):
    pass


@dataclass(frozen=True)
class Lesson:
    """A folder `NN_name`, which holds `name.ipynb` and, in `exercises/`, their declarations."""

    number: int
    folder: Path

    @property
    def notebook(self) -> Path:
        return self.folder / f"{self.folder.name.partition('_')[2]}.ipynb"

    @functools.cached_property
    def exercises(self) -> list[Exercise]:
        files = sorted(self.folder.glob("exercises/*.py"))
        return [exercise for file in files for exercise in runpy.run_path(str(file))["EXERCISES"]]


def course_version() -> str:
    return metadata.version("komorebi-course")


def lessons_folder() -> Path:
    """`lessons/` of a checkout, or else the copy that a wheel carries."""
    here = Path(__file__).resolve().parent
    return here.parents[2] / "lessons" if here.parents[1].name == "runtime" else here / "lessons"


@functools.cache
def lessons() -> dict[int, Lesson]:
    folders = sorted(lessons_folder().glob("[0-9][0-9]_*/"))
    return {int(path.name[:2]): Lesson(int(path.name[:2]), path) for path in folders}


def find_exercise(argument: str) -> Exercise:
    """The exercise that the text after `%%exercise` names. Words after the id are a label."""
    if not argument.split():
        raise UnknownExercise("%%exercise needs an id, as in `%%exercise 16.1 reader.cpp`.")
    wanted = argument.split()[0]
    for lesson in lessons().values():
        if wanted.partition(".")[0] == str(lesson.number):
            for exercise in lesson.exercises:
                if exercise.id == wanted:
                    return exercise
            known = ", ".join(exercise.id for exercise in lesson.exercises)
            raise UnknownExercise(f"There is no exercise {wanted}: that lesson has {known}.")
    raise UnknownExercise(
        f"There is no exercise {wanted[:40]} in version {course_version()} of the course."
    )
