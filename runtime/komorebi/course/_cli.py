"""The `kmr` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from komorebi.course import _lab
from komorebi.course._catalogue import course_version, lessons
from komorebi.course._doctor import doctor_report
from komorebi.course._grade import grade, lessons_in, parse_lessons
from komorebi.course._reports import json_report, terminal_report
from komorebi.course._submission import read_submission

_EXAMPLES = f"""\
examples:
  kmr lab                            start here: opens the lessons in JupyterLab
  kmr grade {_lab.DEFAULT_FOLDER}               check all your answers
  kmr grade {_lab.DEFAULT_FOLDER} --lessons 16  check those of one lesson
  kmr doctor                         when something does not work
"""


class WrongCall(Exception):
    pass


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="kmr",
        description="The Komorebi course: learn to program Tensix cores. You need no card.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"kmr {course_version()}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    lab = commands.add_parser(
        "lab",
        help="open your copy of the lessons in JupyterLab",
        usage="kmr lab [FOLDER] [JupyterLab's options]",
        description="Open FOLDER in JupyterLab, after copying into it the lessons that it lacks. "
        "Nothing in it is overwritten. Options such as --no-browser or --port 9000 go to "
        "JupyterLab.",
    )
    lab.add_argument(
        "folder", nargs="?", type=Path, metavar="FOLDER", help=f"default: ./{_lab.DEFAULT_FOLDER}"
    )

    grading = commands.add_parser(
        "grade",
        help="check the answers in a folder or notebook",
        description="Check one learner's %%exercise cells. No other cell is run.",
        epilog="Exits 0 if every selected exercise passes, 1 if not, and 2 for a wrong call.",
        allow_abbrev=False,
    )
    grading.add_argument("path", type=Path, metavar="PATH", help="a folder or a notebook")
    grading.add_argument(
        "--lessons",
        metavar="N",
        help="16, 15-23 or 16,20 (default: all for a folder, its own for a notebook)",
    )
    grading.add_argument("--json", type=Path, metavar="FILE", help="also write a JSON report")

    commands.add_parser("doctor", help="check the installation, and say what is missing")
    return parser


def _run_lab(folder: Path | None, options: list[str]) -> int:
    copy = folder or _lab.default_folder()
    if copy.exists() and not copy.is_dir():
        raise WrongCall(f"{copy} is a file: name the folder that holds your lessons")
    try:
        added = _lab.add_missing_lessons(copy)
    except OSError as error:
        raise WrongCall(f"cannot copy the lessons to {copy}: {error.strerror}") from error
    print(f"Your lessons are in {copy.resolve()}. Ctrl-C stops JupyterLab.", flush=True)
    command = _lab.lab_command(copy, added[0] if added else None, options)
    os.execv(command[0], command)


def _run_grade(path: Path, selection: str | None, report: Path | None) -> int:
    if not os.path.lexists(path):
        raise WrongCall(f"{path} does not exist")
    if report and (report.suffix.lower() == ".ipynb" or report.resolve() == path.resolve()):
        raise WrongCall(f"--json would overwrite {report}: name a file such as grades.json")
    try:
        selected = set() if selection is None else parse_lessons(selection)
    except ValueError as error:
        raise WrongCall(f"--lessons: {error}") from error
    submission = read_submission(path)
    if not selected and not path.is_dir():
        selected = lessons_in(submission)
    graded = grade(submission, selected or set(lessons()))
    if not graded.grades:
        raise WrongCall("there are no exercises to grade: see `kmr doctor`")
    print(terminal_report(graded))
    if report:
        try:
            report.parent.mkdir(parents=True, exist_ok=True)
            report.write_text(json_report([graded]), "utf-8")
        except OSError as error:
            raise WrongCall(f"cannot write {report}: {error.strerror}") from error
    return 0 if graded.passed == len(graded.grades) else 1


def _split_lab_options(words: list[str]) -> tuple[list[str], list[str]]:
    """Everything from `kmr lab`'s first option on is JupyterLab's, values included."""
    if words[:1] != ["lab"] or {"-h", "--help"} & set(words):
        return words, []
    first = next((i for i, word in enumerate(words) if word.startswith("-")), len(words))
    return words[:first], words[first:]


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    ours, jupyters = _split_lab_options(list(sys.argv[1:] if arguments is None else arguments))
    call = parser.parse_args(ours)
    try:
        if call.command == "lab":
            return _run_lab(call.folder, jupyters)
        if call.command == "grade":
            return _run_grade(call.path, call.lessons, call.json)
    except WrongCall as error:
        print(f"kmr {call.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"kmr {call.command}: interrupted", file=sys.stderr)
        return 130
    print(doctor_report() if call.command == "doctor" else parser.format_help().rstrip())
    return 0
