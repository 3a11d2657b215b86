"""The `kmr` commands that work on a copy. A function's docstring is that command's help."""

import os
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from komorebi.course._checking.catalogue import (
    Lesson,
    course_version,
    lessons,
    lessons_folder,
    pages,
    select_lessons,
    select_problem,
)
from komorebi.course._checking.problem import Problem
from komorebi.course._copies.bests import keep_best
from komorebi.course._copies.copy import Copy
from komorebi.course._copies.home import writable_folders
from komorebi.course._copies.next_step import NAME_A_FOLDER, on_a_hub
from komorebi.course._copies.record import default_copy, read_record
from komorebi.course._errors import WrongCall
from komorebi.course._files import can_write
from komorebi.course._grading import grade, terminal
from komorebi.course._grading.jobs import GradingSettings
from komorebi.course._grading.selection import Selection, select
from komorebi.course._handed_in.submission import read_submission
from komorebi.course._text import printable


def _folder(call: Namespace) -> Path:
    return Path(call.folder or default_copy())


def _existing_copy(call: Namespace) -> Copy:
    copy = Copy(_folder(call))
    if not copy.exists:
        raise WrongCall(f"{copy.folder} is not a copy of the course: name yours, or run `kmr lab`")
    return copy


def _selected(text: str, among: Iterable[Lesson]) -> list[Lesson]:
    by_id = {page.id: page for page in among}
    numbers = [page.number for page in by_id.values() if not page.is_problem]
    ids: set[str] = set()
    for part in text.split(","):
        if not (problem := select_problem(part)):
            ids.update(map(str, select_lessons(part, numbers)))
        elif problem.id in by_id:
            ids.add(problem.id)
        else:
            raise WrongCall(f"{problem.id} comes with lesson {problem.after}, which the copy lacks")
    return [page for id, page in by_id.items() if id in ids]


def _one(text: str, among: Iterable[Lesson]) -> Lesson:
    first, *others = _selected(text, among)
    if others:
        raise WrongCall(f"--lesson opens one lesson, and {text} selects several")
    return first


def lab(call: Namespace) -> int:
    """Open FOLDER in JupyterLab, after copying into it the lessons that it lacks. Nothing in it is
    overwritten. Options such as --no-browser or --port 9000 go to JupyterLab. On a JupyterHub
    it only copies, unless it is given such options."""
    folder = _folder(call)
    if Path(os.path.realpath(folder)) == lessons_folder():  # which an author edits in place
        folder = lessons_folder().parent  # so that the links to the book lead somewhere
        first = None if call.lesson is None else _one(call.lesson, pages()).notebook
    else:
        first = _fill(Copy(folder), call.lesson)
    if on_a_hub() and not (call.lab_options or call.card):
        place = (first or folder).absolute()
        print(f"JupyterLab is running already: open {place} in its file browser.")
        return 0
    if call.card:
        os.environ["KM_CARD"] = call.card  # which the notebooks' kernels inherit
    with writable_folders():
        print(f"Your lessons are in {folder.resolve()}. Ctrl-C stops JupyterLab.", flush=True)
        from komorebi.course._copies.lab import (
            serve,  # JupyterLab reads the environment when imported
        )

        serve(folder, first, call.lab_options)
    return 0


def _fill(copy: Copy, lesson: str | None) -> Path | None:
    """Add what the copy lacks, and return the notebook to open."""
    wanted = None if lesson is None else _one(lesson, copy.pages)
    if not copy.exists and not can_write(copy.folder):
        raise WrongCall(f"{copy.folder.absolute()} cannot be written: {NAME_A_FOLDER}")
    added = copy.add_missing()
    if copy.outdated_lessons():
        print("The installed course has other versions of your lessons: see `kmr update -h`.")
    if wanted:
        return copy.notebook_of(wanted)
    return added[0] if added and not copy.exists else None


def update(call: Namespace) -> int:
    """Replace the lessons that the installed course has changed. Your answers are carried over,
    and every notebook that you edited is first saved whole under _backups. Close the notebooks in
    JupyterLab before you start."""
    changes = 0
    for change in _existing_copy(call).update():
        print(printable(change))
        changes += 1
    print(f"The copy is {'now' if changes else 'already'} at version {course_version()}.")
    return 0


def reset(call: Namespace) -> int:
    """Put a lesson or a problem back as it was handed out. Yours is first saved under _backups."""
    copy = _existing_copy(call)
    for page in _selected(call.lessons, copy.pages):
        print(printable(copy.reset(page)))
    return 0


def progress(call: Namespace) -> int:
    """Check the answers as they were last saved, and show one line for each lesson. A problem's
    line has the best score that any answer of yours has had in this copy."""
    folder = _folder(call)
    if not folder.is_dir():
        raise WrongCall(f"there is no folder {folder}: name your copy, or run `kmr lab`")
    record = read_record(folder)
    numbers = record.lessons if record and record.lessons else list(lessons())
    private = record.private if record else {}
    known = select(None, None, with_problems=True).exercises
    held = Selection([one for one in known if one.lesson in numbers and one.id not in private])
    submission = read_submission(folder)
    submission.unread.clear()  # a learner's own folder is not handed in
    [graded] = grade.grade([submission], held.for_each([submission]), GradingSettings())
    bests = {}
    for one in graded.problems:
        assert isinstance(one.exercise, Problem)
        cycles = one.verdict.cycles
        bests[one.exercise.id] = keep_best(folder, one.exercise, cycles) if record else cycles
    print(terminal.progress_report(graded, bests))
    if lacking := len(held.exercises) - len(graded.grades):
        print(f"`kmr update` adds the exercises that your copy lacks: {lacking}.")
    return 0
