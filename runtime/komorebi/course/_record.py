"""The record that a learner's copy keeps of where it came from."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from komorebi.course._errors import WrongCall

RECORD = ".komorebi-course.json"
FORMAT = 1
BACKUPS = "_backups"


@dataclass
class Record:
    course_version: str
    lessons: list[int] | None = None  # None: all, and any that a later course adds
    solutions: bool = True
    # Digests of what was handed out, by path and by exercise id. They tell an edit from an update.
    files: dict[str, str] = field(default_factory=dict)
    starters: dict[str, str] = field(default_factory=dict)

    def as_json(self) -> bytes:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1).encode() + b"\n"


def read_record(copy: Path) -> Record | None:
    path = copy / RECORD
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_bytes())
    except ValueError:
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
        }:
            return Record(version, lessons, solutions, files, starters)
    raise WrongCall(f"{path} is damaged: delete it, and `kmr lab {copy}` writes it afresh")


def enclosing_copy() -> Path | None:
    """The copy that the current folder is part of."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / RECORD).is_file()), None)


def solutions_allowed() -> bool:
    try:
        copy = enclosing_copy()
        record = read_record(copy) if copy else None
    except (WrongCall, OSError):  # a damaged record must not stop a cell
        return False
    return record is None or record.solutions
