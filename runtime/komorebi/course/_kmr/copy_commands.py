"""The `kmr` commands that work on a copy. A function's docstring is that command's help."""

import os
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from komorebi.course._checking.catalogue import (
    Lesson,
    course_version,
    exercises,
    lessons,
    lessons_folder,
    select_lessons,
)
from komorebi.course._copies.copy import Copy
from komorebi.course._copies.home import writable_folders
from komorebi.course._copies.next_step import NAME_A_FOLDER, on_a_hub
from komorebi.course._copies.record import default_copy, read_record
from komorebi.course._errors import WrongCall
from komorebi.course._files import can_write
from komorebi.course._grading import grade, terminal
from komorebi.course._grading.jobs import GradingSettings
from komorebi.course._handed_in.submission import read_submission
from komorebi.course._text import printable


def _folder(call: Namespace) -> Path:
    return Path(call.folder or default_copy())


def _existing_copy(call: Namespace) -> Copy:
    copy = Copy(_folder(call))
    if not copy.exists:
        raise WrongCall(f"{copy.folder} is not a copy of the course: name yours, or run `kmr lab`")
    return copy


def _lesson(number: int, among: Iterable[Lesson]) -> Lesson:
    by_number = {lesson.number: lesson for lesson in among}
    return by_number[select_lessons(str(number), by_number)[0]]


def lab(call: Namespace) -> int:
    """Open FOLDER in JupyterLab, after copying into it the lessons that it lacks. Nothing in it is
    overwritten. Options such as --no-browser or --port 9000 go to JupyterLab. On a JupyterHub
    it only copies, unless it is given such options."""
    folder = _folder(call)
    if Path(os.path.realpath(folder)) == lessons_folder():  # which an author edits in place
        folder = lessons_folder().parent  # so that the links to the book lead somewhere
        first = None if call.lesson is None else _lesson(call.lesson, lessons().values()).notebook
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


def _fill(copy: Copy, number: int | None) -> Path | None:
    """Add what the copy lacks, and return the notebook to open."""
    wanted = None if number is None else _lesson(number, copy.lessons)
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
    """Put a lesson back as it was handed out. Yours is first saved under _backups."""
    copy = _existing_copy(call)
    by_number = {lesson.number: lesson for lesson in copy.lessons}
    for number in select_lessons(call.lessons, by_number):
        print(printable(copy.reset(by_number[number])))
    return 0


def progress(call: Namespace) -> int:
    """Check the answers as they were last saved, and show one line for each lesson."""
    folder = _folder(call)
    if not folder.is_dir():
        raise WrongCall(f"there is no folder {folder}: name your copy, or run `kmr lab`")
    record = read_record(folder)
    numbers = record.lessons if record and record.lessons else list(lessons())
    private = record.private if record else {}
    selected = [e for id, e in exercises().items() if e.lesson in numbers and id not in private]
    submission = read_submission(folder)
    submission.unread.clear()  # a learner's own folder is not handed in
    [graded] = grade.grade([submission], selected, GradingSettings())
    print(terminal.progress_report(graded))
    return 0
