"""Finding one learner's answers in a notebook or a folder of notebooks."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from komorebi.course._catalogue import UnknownExercise, find_exercise
from komorebi.course._notebook import CodeCell, UnreadableNotebook, parse_magic, read_code_cells

MAX_NOTEBOOKS = 500
_SKIPPED_FOLDERS = {"__MACOSX", "_build", "node_modules", "site-packages"}
_MISPLACED_MAGIC = re.compile(r"^[ \t]*%%?exercise[ \t]+\d", re.MULTILINE)


@dataclass(frozen=True)
class Answer:
    source: str
    first_line: int
    file: str
    cell: int


@dataclass
class Submission:
    name: str
    # By exercise id, in the order of the files' paths and then of their cells.
    answers: dict[str, list[Answer]] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_submission(path: Path) -> Submission:
    if not path.is_dir():
        submission = Submission(path.stem)
        _read_notebook(submission, path, path.name)
        return submission
    root = path.resolve()
    submission = Submission(root.name)
    notebooks = _find_notebooks(submission, root)
    if not notebooks:
        submission.notes.append("The folder holds no notebook (.ipynb file).")
    if len(notebooks) > MAX_NOTEBOOKS:
        submission.unreadable.append(f"The folder is over the limit of {MAX_NOTEBOOKS} notebooks.")
        return submission
    for notebook in notebooks:
        name = notebook.relative_to(root).as_posix()
        if Path(os.path.realpath(notebook)).is_relative_to(root):
            _read_notebook(submission, notebook, name)
        else:
            submission.unreadable.append(f"{name} is a link to a file outside the folder.")
    return submission


def _find_notebooks(submission: Submission, root: Path) -> list[Path]:
    def note(error: OSError) -> None:
        name = os.path.relpath(error.filename, root)
        submission.unreadable.append(f"The folder {name} cannot be opened: {error.strerror}.")

    found: list[Path] = []
    for folder, folders, files in os.walk(root, onerror=note):
        folders[:] = [name for name in folders if name[0] != "." and name not in _SKIPPED_FOLDERS]
        found += [
            Path(folder, name)
            for name in files
            if name[0] != "." and name.lower().endswith(".ipynb")
        ]
    # Without the suffix, "name-Copy1" and "name (1)" come after "name", as they were made.
    return sorted(found, key=lambda notebook: notebook.with_suffix("").parts)


def _read_notebook(submission: Submission, path: Path, name: str) -> None:
    try:
        cells = read_code_cells(path)
    except UnreadableNotebook as reason:
        submission.unreadable.append(f"{name} {reason}.")
        return
    for cell in cells:
        _read_cell(submission, cell, name)


def _read_cell(submission: Submission, cell: CodeCell, file: str) -> None:
    magic = parse_magic(cell.source)
    skipped = f"Cell {cell.number} of {file} was not read."
    if magic is None or magic.name != "exercise":
        if _MISPLACED_MAGIC.search(cell.source):
            submission.notes.append(f"{skipped} An answer's first line must start with %%exercise.")
        return
    try:
        exercise = find_exercise(magic.argument)
    except UnknownExercise as error:
        submission.notes.append(f"{skipped} {error}")
        return
    answer = Answer(magic.body, magic.first_line, file, cell.number)
    submission.answers.setdefault(exercise.id, []).append(answer)
