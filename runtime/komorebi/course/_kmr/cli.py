"""The `kmr` command's grammar."""

import argparse
import inspect
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from komorebi._host.backends import BACKENDS
from komorebi.course._checking.catalogue import SELECTION, course_version
from komorebi.course._copies.next_step import next_step
from komorebi.course._copies.record import DEFAULT_FOLDER
from komorebi.course._errors import WrongCall
from komorebi.course._kmr import (
    clangd_command,
    copy_commands,
    cta_command,
    doctor,
    export_command,
    grade_command,
    prove_command,
)
from komorebi.course._text import printable

_EXAMPLES = f"""\
examples:
  kmr lab                            start here: opens the lessons in JupyterLab
  kmr lab --lesson 16                opens that lesson
  kmr progress                       see which exercises you have done
  kmr grade {DEFAULT_FOLDER} --lessons 16  see why an answer fails
  kmr doctor                         when something does not work
"""


def grammar() -> argparse.ArgumentParser:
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
            run.__name__, help=summary, description=inspect.getdoc(run), allow_abbrev=False
        )
        added.set_defaults(run=run)
        return added

    lab = command(copy_commands.lab, "open your copy of the lessons in JupyterLab")
    lab.usage = "kmr lab [FOLDER] [--lesson N] [--card CARD] [JupyterLab's options]"
    lab.add_argument("--lesson", metavar="N", help="open this lesson, or a problem such as P3")
    lab.add_argument("--card", choices=BACKENDS, help="what cells run on (default: virtual)")
    progress = command(copy_commands.progress, "show which exercises are done, and your bests")
    update = command(copy_commands.update, "bring your copy up to the installed course")
    reset = command(copy_commands.reset, "restore a lesson or problem, keeping a backup")
    reset.add_argument("lessons", metavar="LESSON", help=f"{SELECTION}, or a problem such as P3")
    for on_a_copy in (lab, progress, update, reset):
        default = f"default: the copy that you are in, or else ./{DEFAULT_FOLDER}"
        on_a_copy.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help=default)
    export = command(export_command.export, "write a copy for learners, or an autograder")
    export_command.add_arguments(export)
    prove_command.add_arguments(command(prove_command.prove, "try out your own exercises"))
    grade_command.add_arguments(command(grade_command.grade, "grade one learner, or a class"))
    cta_command.add_arguments(command(cta_command.cta, "compile a CTA kernel, or time it on a GPU"))
    clangd = command(clangd_command.clangd, "let an editor complete and check a folder of kernels")
    clangd_command.add_arguments(clangd)
    command(doctor.doctor, "check the installation, and say what is missing")
    return parser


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
    parser = grammar()
    ours, jupyters = _split_lab_options(list(sys.argv[1:] if arguments is None else arguments))
    if ours in ([], ["-h"], ["--help"], ["help"]):
        print(f"{parser.format_help()}\n{printable(f'Next: {next_step()}')}")
        return 0
    call = parser.parse_args(ours)
    call.lab_options = jupyters
    if call.command is None:
        parser.error("name a command")
    try:
        code = int(call.run(call))
        sys.stdout.flush()
        return code
    except WrongCall as error:
        problem, code = str(error), 2
    except BrokenPipeError:  # as in `kmr progress | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except OSError as error:
        problem, code = f"{error.filename}: {error.strerror}" if error.filename else str(error), 2
    except KeyboardInterrupt:
        problem, code = "interrupted", 130
    print(printable(f"kmr {call.command}: {problem}"), file=sys.stderr)
    return code
