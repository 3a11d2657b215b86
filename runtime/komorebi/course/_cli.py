"""The `kmr` command's grammar."""

import argparse
import io
import sys
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from komorebi._session import BACKENDS
from komorebi.course import _commands, _cta
from komorebi.course._catalogue import course_version
from komorebi.course._commands import DEFAULT_FOLDER
from komorebi.course._errors import WrongCall
from komorebi.course._terminal import printable

_EXAMPLES = f"""\
examples:
  kmr lab                            start here: opens the lessons in JupyterLab
  kmr progress                       see which exercises you have done
  kmr grade {DEFAULT_FOLDER} --lessons 16  see why an answer fails
  kmr doctor                         when something does not work
"""
_SELECTION = "16, 15-23 or 16,20"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="kmr",
        description="The Komorebi course: learn to program Tensix cores. You need no card.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"kmr {course_version()}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(run: Callable[[argparse.Namespace], int], summary: str) -> argparse.ArgumentParser:
        # No abbreviations: one would stop working when a later flag starts the same way.
        added = commands.add_parser(
            run.__name__, help=summary, description=run.__doc__, allow_abbrev=False
        )
        added.set_defaults(run=run)
        return added

    lab = command(_commands.lab, "open your copy of the lessons in JupyterLab")
    lab.usage = "kmr lab [FOLDER] [--lesson N] [--card CARD] [JupyterLab's options]"
    lab.add_argument("--lesson", type=int, metavar="N", help="open this lesson")
    lab.add_argument("--card", choices=BACKENDS, help="what cells run on (default: virtual)")
    progress = command(_commands.progress, "show which exercises are done")
    update = command(_commands.update, "bring your copy up to the installed course")
    reset = command(_commands.reset, "restore a lesson, keeping a backup")
    reset.add_argument("lessons", metavar="LESSON", help=_SELECTION)
    for on_a_copy in (lab, progress, update, reset):
        default = f"default: the copy that you are in, or else ./{DEFAULT_FOLDER}"
        on_a_copy.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help=default)
    _export_arguments(command(_commands.export, "write a copy of the course for learners"))
    _grade_arguments(command(_commands.grade, "grade one learner, or a class"))
    _cta.add_arguments(command(_cta.cta, "compile a CTA kernel, or time it on a GPU"))
    command(_commands.doctor, "check the installation, and say what is missing")
    return parser


def _export_arguments(export: argparse.ArgumentParser) -> None:
    export.add_argument("folder", type=Path, metavar="DIR")
    export.add_argument("--lessons", metavar="N", help=f"only these: {_SELECTION}")
    answers = export.add_mutually_exclusive_group()
    answers.add_argument("--solved", action="store_true", help="with the answers filled in")
    answers.add_argument("--no-solutions", action="store_true", help="offer hints, no solutions")


def _grade_arguments(grade: argparse.ArgumentParser) -> None:
    grade.epilog = "Exits 0 if every selected exercise passes, 1 if not, and 2 for a wrong call."
    who = grade.add_mutually_exclusive_group(required=True)
    who.add_argument("path", nargs="?", type=Path, metavar="PATH", help="a folder, zip or notebook")
    who.add_argument(
        "--class", dest="class_", type=Path, metavar="DIR", help="a folder or zip for each learner"
    )
    grade.add_argument(
        "--lessons", metavar="N", help=f"{_SELECTION} (default: all, or a single notebook's own)"
    )
    grade.add_argument("--exercises", type=Path, metavar="DIR", help="add your own exercises")
    grade.add_argument("--roster", type=Path, metavar="FILE", help="list who handed in nothing")
    grade.add_argument("--scheduler", metavar="ADDRESS", help="check on this Dask cluster")
    grade.add_argument(
        "--no-sandbox",
        action="store_true",
        help="run a class's Python answers even where bubblewrap cannot isolate them",
    )
    reports = grade.add_argument_group("reports")
    for name in _commands.REPORTS:
        reports.add_argument(f"--{name}", type=Path, metavar="FILE")


def _split_lab_options(words: list[str]) -> tuple[list[str], list[str]]:
    """But for our own, all from `kmr lab`'s first option on is JupyterLab's, values too."""
    if words[:1] != ["lab"] or {"-h", "--help"} & set(words):
        return words, []
    ours, others, unread = [], [], iter(words)
    for word in unread:
        if word.partition("=")[0] in ("--card", "--lesson"):
            ours += [word, *islice(unread, "=" not in word)]
        else:
            others.append(word)
    first = next((i for i, word in enumerate(others) if word.startswith("-")), len(others))
    return others[:first] + ours, others[first:]


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    ours, jupyters = _split_lab_options(list(sys.argv[1:] if arguments is None else arguments))
    call = parser.parse_args(ours)
    call.lab_options = jupyters
    if call.command is None:
        parser.print_help()
        return 0
    try:
        return int(call.run(call))
    except WrongCall as error:
        problem, code = str(error), 2
    except OSError as error:
        problem, code = f"{error.filename}: {error.strerror}" if error.filename else str(error), 2
    except KeyboardInterrupt:
        problem, code = "interrupted", 130
    print(printable(f"kmr {call.command}: {problem}"), file=sys.stderr)
    return code
