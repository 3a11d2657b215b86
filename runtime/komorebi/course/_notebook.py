"""Reading the code cells of a notebook, whatever program saved it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

MAX_NOTEBOOK_BYTES = 50 * 2**20

# Words on an answer cell's first line, where they stay with a notebook that leaves its copy.
NO_SOLUTION = "--no-solution"
PRIVATE = "--private"  # the exercise is an instructor's, even if the course has one with its id

FILE_NAME = re.compile(r"[A-Za-z0-9_][\w-]{0,99}\.(cpp|hpp|h|c)", re.ASCII)

# IPython skips blank lines and indentation before a cell magic, so we do too.
_MAGIC = re.compile(r"(\s*)%%(\w+)([^\n]*)\n?")


class UnreadableNotebook(Exception):
    """The message says why, as the rest of a sentence that starts with the file's name."""


@dataclass(frozen=True)
class Magic:
    """A cell that starts `%%name argument`. `body` starts on the cell's line `first_line`."""

    name: str
    argument: str
    body: str
    first_line: int

    def has(self, word: str) -> bool:
        return word in self.argument.split()


@dataclass(frozen=True)
class CodeCell:
    number: int  # from 1, counting cells of every type
    source: str
    stored: dict[str, Any]

    @property
    def answer(self) -> tuple[str, Magic] | None:
        """The exercise's id and the cell's parts, if it is an answer cell."""
        magic = parse_magic(self.source)
        if magic and magic.name == "exercise" and (found := exercise_id(magic.argument)):
            return found, magic
        return None


def parse_magic(source: str) -> Magic | None:
    source = re.sub(r"\r\n?", "\n", source).removeprefix("\ufeff")
    match = _MAGIC.match(source)
    if match is None:
        return None
    blank, name, argument = match.groups()
    return Magic(name, argument.strip(), source[match.end() :], blank.count("\n") + 2)


def with_word(source: str, word: str) -> str:
    """An answer cell, with `word` on its first line."""
    line = re.match(r"[\s\ufeff]*[^\r\n]*", source)
    assert line
    return source if word in line[0].split() else f"{line[0]} {word}{source[line.end() :]}"


def exercise_id(argument: str) -> str | None:
    """The id in the text after `%%exercise`. Words after it are only a label."""
    match = re.match(r"\s*([0-9]{1,3}\.[0-9]{1,3}|[Pp][0-9]{1,2})(?![\w]|\.\w)", argument)
    return match[1].upper() if match else None


def read_code_cells(path: Path) -> list[CodeCell]:
    return code_cells(read_cells(path))


def read_cells(path: Path) -> list[Any]:
    try:
        if not path.is_file():
            raise UnreadableNotebook("is not an ordinary file")
        with path.open("rb") as file:
            return parse_cells(file)
    except OSError as error:
        raise UnreadableNotebook(f"cannot be opened: {error.strerror}") from error


def parse_cells(file: IO[bytes]) -> list[Any]:
    notebook = _parse_json(file.read(MAX_NOTEBOOK_BYTES + 1))
    if isinstance(notebook, dict) and "worksheets" in notebook:
        raise UnreadableNotebook("is in notebook format 3: open it in JupyterLab and save it")
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise UnreadableNotebook("is JSON, but not a notebook: it has no list of cells")
    return cells


def code_cells(cells: list[Any]) -> list[CodeCell]:
    return [
        CodeCell(number, source, cell)
        for number, cell in enumerate(cells, 1)
        if isinstance(cell, dict)
        and cell.get("cell_type") == "code"
        and (source := joined_text(cell.get("source")))
    ]


def joined_text(value: object) -> str:
    """A notebook stores text as one string or as a list of lines."""
    parts = value if isinstance(value, list) else [value]
    return "".join(part for part in parts if isinstance(part, str))


def _parse_json(data: bytes) -> object:
    if len(data) > MAX_NOTEBOOK_BYTES:
        raise UnreadableNotebook(
            f"is over the limit of {MAX_NOTEBOOK_BYTES >> 20} MiB: clear its outputs and save it"
        )
    # Stray bytes of another encoding can only be in comments and prose, so they cost nothing.
    text = data.decode(json.detect_encoding(data), "replace")
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise UnreadableNotebook(_why_not_json(text, error)) from error
    except (RecursionError, ValueError) as error:
        raise UnreadableNotebook("is not a notebook: its JSON is too deep or too long") from error


def _why_not_json(text: str, error: json.JSONDecodeError) -> str:
    start = text.lstrip()[:100]
    if not start:
        return "is empty"
    if re.search(r"^<{7} ", text, re.MULTILINE):
        return "holds an unresolved git merge conflict (a line that starts with <<<<<<<)"
    if start.startswith("version https://git-lfs"):
        return "is a Git LFS pointer, not the notebook itself"
    if start.startswith("<"):
        return "is a web page, not a notebook: download the .ipynb file itself"
    if start.startswith("PK"):
        return "is a zip archive: give it a name that ends in .zip"
    if not start.startswith("{"):
        return "is not a notebook: it does not hold JSON"
    if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
        return "is cut short: it was only partly saved or uploaded"
    return f"is damaged at line {error.lineno}, column {error.colno} ({error.msg})"
