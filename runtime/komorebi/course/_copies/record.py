"""The record that a learner's copy keeps of where it came from."""

import json
import os
import shlex
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeGuard

from komorebi.course._checking.exercise import ID
from komorebi.course._errors import WrongCall

RECORD = ".komorebi-course.json"
FORMAT = 1
BACKUPS = "_backups"
BOOK = "_book"
DEFAULT_FOLDER = "my-lessons"
MOST_RECORD_BYTES = 2**22


@dataclass
class Record:
    course_version: str
    lessons: list[int] | None = None  # None: all, and any that a later course adds
    solutions: bool = True
    # Digests of what was handed out, by path and by exercise id. They tell an edit from an update.
    files: dict[str, str] = field(default_factory=dict)
    starters: dict[str, str] = field(default_factory=dict)
    # An instructor's exercises, as the text of the task's cell and the starter's. It may be absent.
    private: dict[str, list[str]] = field(default_factory=dict)

    def as_json(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1).encode() + b"\n"


def read_record(copy: Path) -> Record | None:
    path = copy / RECORD
    if not os.path.lexists(path):
        return None
    try:
        is_sane = (
            path.is_file() and path.stat().st_size <= MOST_RECORD_BYTES
        )  # no pipe: it has no end
        stored = json.loads(path.read_bytes()) if is_sane else None
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"format": int(format)} if format > FORMAT:
            raise WrongCall(f"{copy} was made by a newer course: install that one")
        case {
            "course_version": str(version),
            "lessons": None | list() as lessons,
            "solutions": bool(solutions),
            "files": dict(files),
            "starters": dict(starters),
            **others,
        } if lessons is None or (lessons and all(type(number) is int for number in lessons)):
            if _is_private(private := others.get("private", {})):
                return Record(version, lessons, solutions, files, starters, private)
    again = f"kmr lab {shlex.quote(str(copy))}"
    raise WrongCall(f"{path} is damaged: delete it, and `{again}` writes it afresh")


def exercises_recorded(stored: bytes) -> set[str]:
    """The ids of the course's own exercises in a record that was handed in, whatever its state."""
    with suppress(ValueError, RecursionError):
        match json.loads(stored):
            case {"starters": dict(starters), **others}:
                private = others.get("private")
                return set(starters).difference(private if isinstance(private, dict) else ())
    return set()


def _is_private(stored: object) -> TypeGuard[dict[str, list[str]]]:
    return isinstance(stored, dict) and all(
        ID.fullmatch(id) and isinstance(cells, list) and [*map(type, cells)] == [str, str]
        for id, cells in stored.items()
    )


def enclosing_copy() -> Path | None:
    """The copy that the current folder is part of."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / RECORD).is_file()), None)


def default_copy() -> Path:
    return enclosing_copy() or Path(DEFAULT_FOLDER)


def solutions_allowed() -> bool:
    try:
        copy = enclosing_copy()
        record = read_record(copy) if copy else None
    except (WrongCall, OSError):  # a damaged record must not stop a cell
        return False
    return record is None or record.solutions
