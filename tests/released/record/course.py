"""A release's magics, `kmr` command lines, rules and answers."""

import argparse
import contextlib
import io
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import _komorebi_kmr

import komorebi.course
from komorebi import _card


def magics():
    """The first lines that each magic's docstring gives as examples, by `%%name` or `%name`."""
    registered = []
    shell = mock.Mock(register_magics=registered.append)
    with mock.patch("IPython.core.magic.Magics.__init__", return_value=None):
        komorebi.course.load_ipython_extension(shell)
    return {
        mark + name: re.findall(rf"`({mark}{name}\b[^`]*)`", getattr(group, method).__doc__)
        for group in registered
        for kind, mark in (("line", "%"), ("cell", "%%"))
        for name, method in group.magics[kind].items()
    }


def kmr_parser():
    seen = SimpleNamespace()

    def note(parser, *_):
        seen.parser = parser
        raise SystemExit

    with (
        mock.patch.object(argparse.ArgumentParser, "parse_args", note),
        mock.patch.object(sys, "argv", ["kmr", "--version"]),
        contextlib.suppress(SystemExit),
    ):
        _komorebi_kmr.main()
    return seen.parser


def accepts(parser, line):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        try:
            parser.parse_args(line.split())
        except SystemExit as exit:
            return exit.code == 0
    return True


def command_lines():
    """Each command with as few words as it takes, and then with each flag and each choice."""
    parser = kmr_parser()
    return [line for line in _lines(parser, []) if line and accepts(parser, line)]


def _lines(parser, command):
    places, flags = [], [""]
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, child in action.choices.items():
                yield from _lines(child, [*command, name])
        elif not action.option_strings:
            places.append("1")
        elif action.dest != "help":
            values = [""] if action.nargs == 0 else action.choices or ["1"]
            flags += [f"{flag} {value}" for flag in action.option_strings for value in values]
    for count in range(len(places) + 1):
        for flag in flags:
            yield " ".join([*command, *places[:count], *flag.split()])


def rules():
    """The severity of each rule, by id."""
    return {row[0]: row[2] for row in sorted(_card.rules()) if "/" not in row[0]}


def answers():
    """The lines of each solved cell, by the exercise's id."""
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        kmr = Path(sys.executable).with_name("kmr")
        subprocess.run([kmr, "export", "solved", "--solved"], cwd=scratch, check=True)
        for notebook in sorted(Path(scratch).rglob("*.ipynb")):
            for cell in json.loads(notebook.read_text("utf-8"))["cells"]:
                lines = "".join(cell["source"]).splitlines()
                if cell["cell_type"] == "code" and lines and lines[0].startswith("%%exercise "):
                    found[lines[0].split()[1]] = lines
    return found
