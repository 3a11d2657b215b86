"""What each of `kmr`'s commands does. A function's docstring is that command's help."""

import os
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path

from komorebi.course import _grade, _reports, _terminal
from komorebi.course._catalogue import (
    Lesson,
    course_version,
    exercises,
    lessons,
    lessons_folder,
    select_lessons,
)
from komorebi.course._copy import Copy
from komorebi.course._doctor import doctor_report
from komorebi.course._errors import WrongCall
from komorebi.course._jobs import Settings
from komorebi.course._lab import lab_command
from komorebi.course._record import enclosing_copy, read_record
from komorebi.course._roster import with_absentees
from komorebi.course._submission import Submission, read_class, read_submission
from komorebi.course._workflow import course_source

DEFAULT_FOLDER = "my-lessons"
REPORTS = {
    "json": _reports.json_report,
    "csv": _reports.csv_report,
    "junit": _reports.junit_report,
    "gradescope": _reports.gradescope_report,
}


def _folder(call: Namespace) -> Path:
    return Path(call.folder or enclosing_copy() or DEFAULT_FOLDER)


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
    overwritten. Options such as --no-browser or --port 9000 go to JupyterLab."""
    folder = _folder(call)
    if folder.resolve() == lessons_folder():  # which an author edits in place
        folder = lessons_folder()
        first = None if call.lesson is None else _lesson(call.lesson, lessons().values()).notebook
    else:
        copy = Copy(folder)
        wanted = None if call.lesson is None else _lesson(call.lesson, copy.lessons)
        added = copy.add_missing()
        first = added[0] if added and not copy.exists else None
        first = copy.notebook_of(wanted) if wanted else first
        if copy.outdated_lessons():
            print("The installed course has other versions of your lessons: see `kmr update -h`.")
    print(f"Your lessons are in {folder.resolve()}. Ctrl-C stops JupyterLab.", flush=True)
    command = lab_command(folder, first, call.lab_options)
    if call.card:
        os.environ["KM_CARD"] = call.card  # which the notebooks' kernels inherit
    os.execv(command[0], command)


def export(call: Namespace) -> int:
    """Write the lessons into DIR, with a GitHub workflow that grades them. Notebooks that are
    already there are left as they are."""
    copy = Copy(call.folder)
    if call.lessons is not None:
        had = {lesson.number for lesson in copy.lessons} if copy.exists else set()
        copy.record.lessons = sorted(had.union(select_lessons(call.lessons, lessons())))
    if call.no_solutions and copy.exists and copy.record.solutions:
        raise WrongCall(f"{copy.folder} is a copy that may hold solutions: name a new folder")
    if call.solved and not copy.record.solutions:
        raise WrongCall(f"{copy.folder} was made with --no-solutions: name a new folder")
    copy.record.solutions &= not call.no_solutions
    added = len(copy.add_missing(call.solved))
    kept = len(copy.lessons) - added
    print(
        f"Lessons written to {copy.folder}: {added}" + f"; left as they were: {kept}" * bool(kept)
    )
    if not course_source().startswith(("https://", "git+https://")):
        print(
            "GitHub cannot reach the place that this course was installed from. To grade there, "
            "set the repository variable COURSE_SOURCE to an address that pip can install."
        )
    return 0


def update(call: Namespace) -> int:
    """Replace the lessons that the installed course has changed. Your answers are carried over,
    and every notebook that you edited is first saved whole under _backups. Close the notebooks in
    JupyterLab before you start."""
    changes = 0
    for change in _existing_copy(call).update():
        print(_terminal.printable(change))
        changes += 1
    print(f"The copy is {'now' if changes else 'already'} at version {course_version()}.")
    return 0


def reset(call: Namespace) -> int:
    """Put a lesson back as it was handed out. Yours is first saved under _backups."""
    copy = _existing_copy(call)
    for number in select_lessons(call.lessons, [lesson.number for lesson in copy.lessons]):
        print(_terminal.printable(copy.reset(lessons()[number])))
    return 0


def progress(call: Namespace) -> int:
    """Check the answers as they were last saved, and show one line for each lesson."""
    folder = _folder(call)
    if not folder.is_dir():
        raise WrongCall(f"there is no folder {folder}: name your copy, or run `kmr lab`")
    record = read_record(folder)
    numbers = record.lessons if record and record.lessons else list(lessons())
    [graded] = _grade.grade([read_submission(folder)], numbers, Settings())
    print(_terminal.progress_report(graded))
    return 0


def doctor(_: Namespace) -> int:
    """List what the course needs, and whether it is there. No card is opened."""
    print(doctor_report())
    return 0


def grade(call: Namespace) -> int:
    """Check the %%exercise cells of one learner or a class. No other cell is run."""
    reports = _report_files(call)
    private = call.exercises.resolve() if call.exercises else None
    known = sorted({exercise.lesson for exercise in exercises(private).values()})
    selected = known if call.lessons is None else select_lessons(call.lessons, known)
    submissions = _read_submissions(call)
    if call.lessons is None and call.path:
        selected = _own_lessons(call.path, submissions[0], known) or known
    if not selected:
        raise WrongCall("there are no exercises to grade: see `kmr doctor`")

    settings = Settings(private, bool(call.class_) and not call.no_sandbox, call.scheduler)
    graded = _grade.grade(submissions, selected, settings)
    print(_terminal.class_report(graded) if call.class_ else _terminal.learner_report(graded[0]))
    for name, path in reports.items():
        path.write_bytes(REPORTS[name](graded).encode())
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(_reports.step_summary(graded))
    return 0 if all(one.passed == len(one.grades) for one in graded) else 1


def _report_files(call: Namespace) -> dict[str, Path]:
    """Checked before the grading, which may take minutes."""
    reports = {name: path for name in REPORTS if (path := getattr(call, name))}
    if call.class_ and call.gradescope:
        raise WrongCall("--gradescope reports on one learner: leave out --class")
    taken = [path.resolve() for path in (call.path, call.roster) if path]
    for name, path in reports.items():
        if path.suffix.lower() in (".ipynb", ".zip") or path.resolve() in taken or path.is_dir():
            raise WrongCall(f"--{name} would overwrite {path}: name another file")
        taken.append(path.resolve())
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise WrongCall(f"--{name} cannot write {path}: permission denied")
    return reports


def _read_submissions(call: Namespace) -> list[Submission]:
    if call.path:
        if call.roster:
            raise WrongCall("--roster goes with --class")
        if not os.path.lexists(call.path):
            raise WrongCall(f"{call.path} does not exist")
        return [read_submission(call.path)]
    if not call.class_.is_dir():
        raise WrongCall(f"--class needs a folder, and {call.class_} is none")
    submissions = read_class(call.class_)
    if call.roster:
        submissions = with_absentees(submissions, call.roster)
    if not submissions:
        raise WrongCall(f"{call.class_} holds no learner's folder, zip or notebook")
    return submissions


def _own_lessons(path: Path, submission: Submission, known: list[int]) -> list[int]:
    """The lessons that a single notebook, or a single lesson's folder, is about."""
    if path.is_dir() or path.suffix.lower() == ".zip":
        return [one.number for one in lessons().values() if one.folder.name == submission.name]
    answered = {int(id.partition(".")[0]) for id in submission.answers}
    return [number for number in known if number in answered]
