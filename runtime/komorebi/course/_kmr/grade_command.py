"""`kmr grade`: its arguments, and what it does with them."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from datetime import datetime
from pathlib import Path

from komorebi.course._checking.catalogue import EXERCISE_SELECTION
from komorebi.course._checking.check import LARGEST_SEED
from komorebi.course._copies.record import RECORD
from komorebi.course._errors import WrongCall
from komorebi.course._files import can_write, write_output, write_whole
from komorebi.course._grading import terminal
from komorebi.course._grading.grade import grade as grade_all
from komorebi.course._grading.gradebook import Gradebook
from komorebi.course._grading.jobs import GradingSettings
from komorebi.course._grading.likeness import note_identical_answers
from komorebi.course._grading.pages import feedback_pages
from komorebi.course._grading.ranking import give_places
from komorebi.course._grading.reports import (
    csv_report,
    gradescope_report,
    json_report,
    junit_report,
    step_summary,
)
from komorebi.course._grading.selection import Selection, select
from komorebi.course._handed_in.editions import EDITIONS
from komorebi.course._handed_in.learners import Class, read_class
from komorebi.course._handed_in.roster import Roster, read_roster
from komorebi.course._handed_in.submission import read_submission
from komorebi.course._text import one_line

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
        "--class",
        dest="class_",
        type=Path,
        metavar="DIR",
        help="a download from Canvas, Moodle or Blackboard, zipped or unpacked, or a folder with a "
        "folder, zip or notebook for each learner",
    )
    grade.add_argument(
        "--lessons",
        metavar="N",
        help=f"{EXERCISE_SELECTION} (default: all, or a single notebook's own)",
    )
    add_selecting_arguments(grade)
    grade.add_argument("--exercises", type=Path, metavar="DIR", help="add your own exercises")
    grade.add_argument(
        "--seed",
        type=seed_argument,
        metavar="N",
        help="draw other inputs than a notebook's checks do",
    )
    grade.add_argument(
        "--roster", type=Path, metavar="FILE", help="the platform's own roster, or a list of names"
    )
    grade.add_argument(
        "--due",
        type=_due,
        metavar="TIME",
        help="flag later attempts on Blackboard, as in '2026-09-01 17:00'",
    )
    grade.add_argument("--scheduler", metavar="ADDRESS", help="check on this Dask cluster")
    sandbox = grade.add_mutually_exclusive_group()
    sandbox.add_argument(
        "--require-sandbox",
        action="store_true",
        help="run Python answers only where bubblewrap isolates them, as --class does",
    )
    sandbox.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run a class's Python answers even where bubblewrap cannot isolate them",
    )
    reports = grade.add_argument_group("reports")
    for name, (_, holds) in _REPORTS.items():
        reports.add_argument(f"--{name}", type=Path, metavar="FILE", help=holds)
    reports.add_argument(
        "--gradebook", type=Path, metavar="FILE", help="the roster with the marks, to import"
    )
    reports.add_argument("--column", metavar="TITLE", help="the gradebook's column for the marks")
    reports.add_argument(
        "--feedback", type=Path, metavar="DIR", help="an HTML page for each learner"
    )


def add_selecting_arguments(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--problems",
        action="store_true",
        help="also the problems that follow the selected lessons; --lessons then takes P3 too",
    )
    parser.add_argument(
        "--edition",
        type=int,
        choices=EDITIONS,
        help="grade everybody on this edition's exercises, whichever their copy had",
    )


def selection_of(call: Namespace, private: Path | None) -> Selection:
    selection = select(call.lessons, private, call.problems)
    return selection.of_edition(call.edition) if call.edition else selection


def _due(text: str) -> datetime:
    """A date alone means its end."""
    try:
        due = datetime.fromisoformat(text if len(text) > len("2026-09-01") else f"{text} 23:59:59")
    except ValueError:
        due = None
    if due is None or due.tzinfo:
        raise ArgumentTypeError(f"{text!r} is not like 2026-09-01 or '2026-09-01 17:00'")
    return due


def seed_argument(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > LARGEST_SEED:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 0 to {LARGEST_SEED}")
    return int(text)


def grade(call: Namespace) -> int:
    """Check the %%exercise cells of one learner or a class. No other cell is run."""
    _require_companions(call)
    reports = _report_files(call)
    if call.feedback:
        _make_feedback_folder(call.feedback, call.class_)
    private = Path(os.path.realpath(call.exercises)) if call.exercises else None
    selection = selection_of(call, private)
    roster = read_roster(call.roster) if call.roster else None
    class_ = _read_work(call, roster)
    gradebook = Gradebook(roster, class_, call.column) if roster and call.gradebook else None
    if call.lessons is None and call.path:
        selection = selection.own_to(call.path, class_.submissions[0])
    selected = selection.for_each(class_.submissions)
    if not all(selected):
        raise WrongCall("there are no exercises to grade: see `kmr doctor`")
    differences = terminal.differing_copies(class_.submissions, selected)
    if gradebook and differences:
        raise WrongCall(f"a gradebook needs the same exercises for everybody. {differences}")

    settings = GradingSettings(
        private,
        needs_sandbox=call.require_sandbox or (bool(call.class_) and not call.no_sandbox),
        scheduler=call.scheduler,
        seed=call.seed,
        with_views=bool(call.feedback),
        unattended=bool(call.gradescope),
    )
    graded = grade_all(class_.submissions, selected, settings)
    if remark := differences or terminal.left_out(selection.exercises, selected[0]):
        print(f"{one_line(remark)}\n")
    if call.class_:
        note_identical_answers(graded)
        give_places(graded)
        print(terminal.class_report(graded, class_.unread))
    else:
        print(terminal.learner_report(graded[0]))
        if not call.problems and {id[0] for id in class_.submissions[0].answers} == {"P"}:
            print("Problems are graded only with --problems.")
    for name, (report, _) in _REPORTS.items():
        if name in reports:
            is_json = name == "json"
            text = (
                json_report(graded, class_.unread, bool(call.class_)) if is_json else report(graded)
            )
            write_output(reports[name], text.encode())
    if gradebook:
        remarks = gradebook.fill(graded)
        write_output(call.gradebook, gradebook.as_bytes())
        print("", *(one_line(f"{call.gradebook}: {remark}") for remark in remarks), sep="\n")
    if call.feedback:
        for name, page in feedback_pages(graded):
            write_whole(call.feedback / name, page.encode())
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(step_summary(graded))
    return 0 if all(one.passed == len(one.grades) for one in graded) else 1


def _require_companions(call: Namespace) -> None:
    needs = {"roster": "class_", "due": "class_", "gradebook": "roster", "column": "gradebook"}
    for flag, other in needs.items():
        if getattr(call, flag) and not getattr(call, other):
            raise WrongCall(f"--{flag} goes with --{other.rstrip('_')}")


def _make_feedback_folder(folder: Path, download: Path | None) -> None:
    if download and Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(download)):
        raise WrongCall(f"--feedback {folder} would be read as work: put it outside {download}")
    folder.mkdir(parents=True, exist_ok=True)
    if not can_write(folder):
        raise WrongCall(f"--feedback cannot write in {folder}: permission denied")


def _report_files(call: Namespace) -> dict[str, Path]:
    """Checked before the grading, which may take minutes."""
    reports = {name: path for name in (*_REPORTS, "gradebook") if (path := getattr(call, name))}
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


def _read_work(call: Namespace, roster: Roster | None) -> Class:
    if not os.path.lexists(call.path or call.class_):
        raise WrongCall(f"{call.path or call.class_} does not exist")
    if call.path:
        return Class([read_submission(call.path)])
    class_ = read_class(call.class_, roster, call.due)
    if not class_.submissions:
        raise WrongCall(f"{call.class_} holds no learner's folder, zip or notebook")
    return class_
