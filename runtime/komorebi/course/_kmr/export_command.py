"""`kmr export`: a copy for learners, or an autograder for Gradescope."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from komorebi.course._checking.catalogue import (
    SELECTION,
    private_exercises,
    select_lessons,
    select_problem,
)
from komorebi.course._checking.exercise import files_of
from komorebi.course._copies import handout
from komorebi.course._copies.autograder import bundle
from komorebi.course._copies.copy import Copy
from komorebi.course._copies.workflow import course_source
from komorebi.course._errors import WrongCall
from komorebi.course._files import write_output
from komorebi.course._kmr.grade_command import add_selecting_arguments, seed_argument, selection_of


def add_arguments(export: ArgumentParser) -> None:
    export.add_argument("folder", type=Path, metavar="DIR", help="where to write the copy")
    export.add_argument(
        "--lessons",
        metavar="N",
        help=f"only these, with the problems that follow them: {SELECTION}",
    )
    export.add_argument(
        "--exercises", type=Path, metavar="DIR", help="add your own, without solutions or checks"
    )
    kind = export.add_mutually_exclusive_group()
    kind.add_argument("--solved", action="store_true", help="with the course's answers filled in")
    kind.add_argument("--no-solutions", action="store_true", help="offer hints, no solutions")
    kind.add_argument(
        "--gradescope",
        action="store_true",
        help="write no copy, but an autograder for Gradescope; DIR is then a .zip file",
    )
    autograder = export.add_argument_group("with --gradescope")
    autograder.add_argument("--seed", type=seed_argument, metavar="N", help="as for kmr grade")
    add_selecting_arguments(autograder)
    autograder.add_argument(
        "--course", metavar="SOURCE", help="the course's package or address (default: this one)"
    )


def export(call: Namespace) -> int:
    """Write the lessons and problems into DIR, with a GitHub workflow that grades the exercises.
    Notebooks that are already there are left as they are."""
    private = Path(os.path.realpath(call.exercises)) if call.exercises else None
    if call.gradescope:
        _write_autograder(call, private)
    elif call.seed is not None or call.course:
        raise WrongCall("--seed and --course go with --gradescope")
    elif call.problems or call.edition:
        raise WrongCall("--problems and --edition go with --gradescope")
    else:
        _write_copy(call, private)
    return 0


def _write_copy(call: Namespace, private: Path | None) -> None:
    copy = Copy(call.folder)
    own = private_exercises(private) if private else {}
    if private and private.is_relative_to(os.path.realpath(copy.folder)):
        raise WrongCall(f"{call.exercises} would be handed out with {copy.folder}: move it outside")
    if call.lessons is not None:
        for problem in filter(None, map(select_problem, call.lessons.split(","))):
            raise WrongCall(f"{problem.id} comes with lesson {problem.after}: select that")
        had = {lesson.number for lesson in copy.lessons} if copy.exists else set()
        chosen = select_lessons(call.lessons, handout.lessons_with([*own, *copy.record.private]))
        copy.record.lessons = sorted(had.union(chosen))
    elif copy.record.lessons:
        copy.record.lessons = sorted({*copy.record.lessons, *(e.lesson for e in own.values())})
    for id, exercise in own.items():
        if copy.record.lessons is None or exercise.lesson in copy.record.lessons:
            copy.record.private[id] = handout.cells_of(exercise, own.values())
    if call.no_solutions and copy.exists and copy.record.solutions:
        raise WrongCall(f"{copy.folder} is a copy that may hold solutions: name a new folder")
    if call.solved and not copy.record.solutions:
        raise WrongCall(f"{copy.folder} was made with --no-solutions: name a new folder")
    copy.record.solutions &= not call.no_solutions
    written = copy.add_missing(call.solved)
    added = sum(copy.folder / lesson.path in written for lesson in copy.lessons)
    kept = len(copy.lessons) - added
    print(
        f"Lessons written to {copy.folder}: {added}" + f"; left as they were: {kept}" * bool(kept)
    )
    if len(written) > added:
        print(f"Problems written: {len(written) - added}")
    folder = shlex.quote(str(copy.folder))
    if private and copy.outdated_lessons():
        print(f"`kmr update {folder}` puts your exercises into the notebooks that were there.")
    print(f"`kmr lab {folder}` opens them.")
    if not course_source().startswith(("https://", "git+https://")):
        print(
            "GitHub cannot reach the place that this course was installed from. To grade there, "
            "set the repository variable COURSE_SOURCE to an address that pip can install."
        )


def _write_autograder(call: Namespace, private: Path | None) -> None:
    target: Path = call.folder
    if target.suffix.lower() != ".zip" or target.is_dir():
        raise WrongCall(
            f"--gradescope writes a zip: name a file such as autograder.zip, not {target}"
        )
    selected = selection_of(call, private).exercises
    options = ["--lessons", ",".join(exercise.id for exercise in selected)]
    if call.problems:
        options.append("--problems")
    if call.seed is not None:
        options += ["--seed", str(call.seed)]
    if private:
        if Path(os.path.realpath(target)).is_relative_to(private):
            raise WrongCall(
                f"{target} would be packed into itself: put it outside {call.exercises}"
            )
        for own in private_exercises(private).values():
            for file in files_of(own):
                if not Path(os.path.normpath(file.absolute())).is_relative_to(private):
                    raise WrongCall(f"exercise {own.id} needs {file}: move it into {private}")
    write_output(target, bundle(options, private, call.course))
    print(f"Upload {target} as the assignment's autograder. Exercises in it: {len(selected)}")
    print("It holds solutions, so keep it from learners.")
