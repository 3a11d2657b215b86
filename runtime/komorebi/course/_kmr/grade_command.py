"""`kmr grade`: its arguments, and what it does with them."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from komorebi.course._checking.catalogue import SELECTION, exercises, lessons, select_lessons
from komorebi.course._checking.check import LARGEST_SEED
from komorebi.course._copies.record import RECORD
from komorebi.course._errors import WrongCall
from komorebi.course._files import can_write, write_output
from komorebi.course._grading import terminal
from komorebi.course._grading.grade import grade as grade_all
from komorebi.course._grading.jobs import Settings
from komorebi.course._grading.reports import (
    csv_report,
    gradescope_report,
    json_report,
    junit_report,
    step_summary,
)
from komorebi.course._grading.roster import with_absentees
from komorebi.course._grading.submission import Submission, read_class, read_submission

_REPORTS = {
    "json": (json_report, "every verdict, with its reason"),
    "csv": (csv_report, "a row for each learner"),
    "junit": (junit_report, "JUnit XML, with a suite for each learner"),
    "gradescope": (gradescope_report, "Gradescope's results.json, for one learner"),
}


def add_arguments(grade: ArgumentParser) -> None:
    grade.epilog = "Exits 0 if every selected exercise passes, 1 if not, and 2 for a wrong call."
    who = grade.add_mutually_exclusive_group(required=True)
    who.add_argument("path", nargs="?", type=Path, metavar="PATH", help="a folder, zip or notebook")
    who.add_argument(
        "--class", dest="class_", type=Path, metavar="DIR", help="a folder or zip for each learner"
    )
    grade.add_argument(
        "--lessons", metavar="N", help=f"{SELECTION} (default: all, or a single notebook's own)"
    )
    grade.add_argument("--exercises", type=Path, metavar="DIR", help="add your own exercises")
    grade.add_argument(
        "--seed", type=_seed, metavar="N", help="draw other inputs than a notebook's checks do"
    )
    grade.add_argument("--roster", type=Path, metavar="FILE", help="list who handed in nothing")
    grade.add_argument("--scheduler", metavar="ADDRESS", help="check on this Dask cluster")
    grade.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run a class's Python answers even where bubblewrap cannot isolate them",
    )
    reports = grade.add_argument_group("reports")
    for name, (_, holds) in _REPORTS.items():
        reports.add_argument(f"--{name}", type=Path, metavar="FILE", help=holds)


def _seed(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > LARGEST_SEED:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to {LARGEST_SEED}")
    return int(text)


def grade(call: Namespace) -> int:
    """Check the %%exercise cells of one learner or a class. No other cell is run."""
    reports = _report_files(call)
    private = Path(os.path.realpath(call.exercises)) if call.exercises else None
    known = sorted({exercise.lesson for exercise in exercises(private).values()})
    selected = known if call.lessons is None else select_lessons(call.lessons, known)
    submissions = _read_submissions(call)
    if call.lessons is None and call.path:
        selected = _own_lessons(call.path, submissions[0], known) or known
    if not selected:
        raise WrongCall("there are no exercises to grade: see `kmr doctor`")

    needs_sandbox = bool(call.class_) and not call.no_sandbox
    settings = Settings(private, needs_sandbox, call.scheduler, call.seed)
    graded = grade_all(submissions, selected, settings)
    print(terminal.class_report(graded) if call.class_ else terminal.learner_report(graded[0]))
    for name, path in reports.items():
        report, _ = _REPORTS[name]
        write_output(path, report(graded).encode())
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(step_summary(graded))
    return 0 if all(one.passed == len(one.grades) for one in graded) else 1


def _report_files(call: Namespace) -> dict[str, Path]:
    """Checked before the grading, which may take minutes."""
    reports = {name: path for name in _REPORTS if (path := getattr(call, name))}
    if call.class_ and call.gradescope:
        raise WrongCall("--gradescope reports on one learner: leave out --class")
    taken = [os.path.realpath(path) for path in (call.path, call.roster) if path]
    for name, path in reports.items():
        target = os.path.realpath(path)
        is_work = any(
            str(one).lower().endswith((".ipynb", ".zip", RECORD)) for one in (path, target)
        )
        if is_work or target in taken or path.is_dir():
            raise WrongCall(f"--{name} would overwrite {path}: name another file")
        taken.append(target)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not can_write(Path(target) if path.is_symlink() and not path.exists() else path):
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
