"""An answer of several files. It is still one cell, in which `%%kernel NAME` starts each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from komorebi.course._checking.confine import Refused
from komorebi.course._notebook import FILE_NAME

MOST_FILES = 16
# One file, a folder of them, or a list.
Stored = Path | Sequence[Path]
_HEADING = re.compile(r"[ \t]*%%kernel\b(.*)")
_ORDER = ("reader.cpp", "movement.cpp", "compute.cpp", "writer.cpp")


@dataclass(frozen=True)
class AnswerFile:
    """`source` starts on the cell's line `first_line`."""

    name: str
    source: str
    first_line: int


def paths_of(stored: Stored) -> list[Path]:
    if not isinstance(stored, Path):
        return list(stored)
    if not stored.is_dir():
        return [stored]
    return [path for path in stored.iterdir() if path.is_file() and path.name[0] != "."]


def is_one_file(stored: Stored) -> bool:
    return isinstance(stored, Path) and not stored.is_dir()


def as_cell(stored: Stored, first: str) -> str:
    """The file called `first`, then the headers, and then the kernels as the data passes them."""
    if is_one_file(stored):
        return paths_of(stored)[0].read_text("utf-8")
    texts = {path.name: path.read_text("utf-8") for path in paths_of(stored)}
    opening = texts.pop(first)
    parts = (f"%%kernel {name}\n{texts[name]}" for name in sorted(texts, key=_place))
    return "\n".join([opening, *parts])


def _place(name: str) -> tuple[bool, int, str]:
    return not is_header(name), _ORDER.index(name) if name in _ORDER else len(_ORDER), name


def is_header(name: str) -> bool:
    return name.endswith((".h", ".hpp"))


def split(answer: str, first: str, first_line: int) -> list[AnswerFile]:
    """The files of a cell, with the names as they were typed."""
    parts: list[tuple[str, int, list[str]]] = [(first, first_line, [])]
    for number, line in enumerate(re.split(r"\r\n?|\n", answer), first_line):
        if heading := _HEADING.fullmatch(line):
            parts.append((heading[1].strip(), number + 1, []))
        else:
            parts[-1][2].append(line)
    return [AnswerFile(name, "\n".join(lines), start) for name, start, lines in parts]


def require_names(files: Sequence[AnswerFile], supplied: Sequence[str]) -> None:
    if len(files) > MOST_FILES:
        raise Refused(f"An answer can have at most {MOST_FILES} files, and this has {len(files)}.")
    # Some file systems do not tell capitals apart.
    taken = dict.fromkeys(map(str.lower, supplied), "the exercise supplies that file")
    taken[files[0].name.lower()] = "the cell starts with that file"
    for file in files[1:]:
        where = f"Line {file.first_line - 1} of the cell"
        if not FILE_NAME.fullmatch(file.name):
            raise Refused(
                f"{where} must give one plain file name that ends in .cpp, .c, .h or .hpp, as in "
                "`%%kernel reader.cpp`."
            )
        if reason := taken.get(file.name.lower()):
            raise Refused(f"{where} starts {file.name}, but {reason}.")
        taken[file.name.lower()] = f"so does line {file.first_line - 1}"
