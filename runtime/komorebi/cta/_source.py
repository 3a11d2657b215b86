"""A kernel's text, and the errors that point into it."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from komorebi._base import arguments
from komorebi._base.sources import as_path
from komorebi._errors import KomorebiError, ProgramError
from komorebi._findings import SourceLine

MOST_CHARACTERS = 200_000
_QUOTED = 120
_FILE_NAME = re.compile(r"[^{\n]+\.ph")


class CompileError(ProgramError):
    """A mistake in the syntax, types or shapes of `file`. `line` and `column` count from 1."""

    file: str | None = None
    line: int | None = None
    column: int | None = None


class LaunchError(KomorebiError, ValueError):
    """The grid or the arguments do not suit the kernel. Nothing has run."""


class Place(NamedTuple):
    line: int
    column: int


@dataclass(frozen=True)
class Source:
    name: str
    text: str

    def line(self, number: int) -> SourceLine:
        lines = self.text.split("\n")
        return SourceLine(self.name, number, lines[number - 1] if 0 < number <= len(lines) else "")

    def error(self, place: Place, message: str, *notes: tuple[Place, str]) -> CompileError:
        report = self.report(place, f"error: {message}")
        report += "".join(f"\n{self.report(where, f'note: {note}')}" for where, note in notes)
        return CompileError(report, file=self.name, line=place.line, column=place.column)

    def report(self, place: Place, message: str) -> str:
        first = max(0, place.column - _QUOTED // 2) if place.column > _QUOTED else 0
        text = self.line(place.line).text[first : first + _QUOTED]
        shown = "".join(c if c.isprintable() else " " for c in text)
        return (
            f"{self.name}:{place.line}:{place.column}: {message}\n"
            f"{place.line:>5} | {shown}\n"
            f"      | {' ' * (place.column - 1 - first)}^"
        )


def source_of(given: object) -> Source:
    """A kernel's text, or the path of a file that holds it."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and _FILE_NAME.fullmatch(given)):
        return _read(as_path(given, "source"))
    if not isinstance(given, str):
        raise arguments.WrongKind(
            f"source must be a kernel's text or a .ph file's path, not {arguments.shown(given)}"
        )
    return source_named("kernel", given)


def source_named(name: str, text: str) -> Source:
    if len(text) > MOST_CHARACTERS:
        raise CompileError(f"{name} is longer than the limit of {MOST_CHARACTERS:,} characters.")
    return Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def _read(path: Path) -> Source:
    with path.open("rb") as file:
        content = file.read(4 * MOST_CHARACTERS + 8)
    # The language is ASCII, so a legacy encoding can only spoil a comment.
    encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
    return source_named(path.name, content.decode(encoding, "replace"))
