"""Finding a learner's answers in a notebook, a folder or a zip archive."""

import os
import re
import zipfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from komorebi.course._copies.record import BACKUPS
from komorebi.course._notebook import (
    CodeCell,
    UnreadableNotebook,
    code_cells,
    parse_cells,
    read_code_cells,
)

MAX_NOTEBOOKS = 500
MAX_DEPTH = 50
MAX_ARCHIVE_BYTES = 200 * 2**20
_SKIPPED_FOLDERS = {"__MACOSX", "_build", "node_modules", "site-packages", BACKUPS}
_MEANT_AS_ANSWER = re.compile(r"^[ \t]*(?:%%exercise\b|%exercise[ \t]+\d)", re.MULTILINE)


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
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for some links)
        submission = Submission(Path(os.path.abspath(path)).name)  # noqa: PTH100 (not a link's target)
        _read_folder(submission, path.resolve())
    else:
        submission = Submission(path.stem)
        _read_file(submission, path, path.name)
    return submission


def read_class(folder: Path) -> list[Submission]:
    """One submission for each folder, archive or notebook in `folder`."""
    entries = sorted(path for path in folder.iterdir() if not _is_skipped(path.name))
    folders = {path.name for path in entries if os.path.isdir(path)}  # noqa: PTH112
    stems = [path.stem for path in entries if path.name not in folders]
    submissions = []
    for path in entries:
        if path.name in folders and folder.resolve().is_relative_to(path.resolve()):
            problem = f"{path.name} is a link to a folder that holds the whole class."
            submission = Submission(path.name, unreadable=[problem])
        elif path.name in folders or path.suffix.lower() in (".zip", ".ipynb"):
            submission = read_submission(path)
            if path.name not in folders and (path.stem in folders or stems.count(path.stem) > 1):
                submission.name = path.name
                submission.notes.append(f"Something else was handed in as {path.stem}, too.")
        elif archive := re.fullmatch(r"(.+?)\.(rar|7z|tgz|tar(\.\w+)?)", path.name, re.IGNORECASE):
            problem = f"{path.name} is not a zip archive: unpack it into a folder."
            submission = Submission(archive[1], unreadable=[problem])
        else:
            continue
        submissions.append(submission)
    return submissions


def _is_skipped(name: str) -> bool:
    return name.startswith(".") or name in _SKIPPED_FOLDERS


def _in_order(names: list[str], suffix: str) -> list[str]:
    """Without the suffix, "name-Copy1" and "name (1)" come after "name", as they were made."""
    chosen = [name for name in names if name.lower().endswith(suffix)]
    return sorted(chosen, key=lambda name: re.split(r"[/\\]", name[: -len(suffix)]))


def _acceptable(submission: Submission, names: list[str], holder: str) -> list[str]:
    if not names:
        submission.notes.append(f"{holder} holds no notebook (.ipynb file).")
    if len(names) > MAX_NOTEBOOKS:
        submission.unreadable.append(f"{holder} is over the limit of {MAX_NOTEBOOKS} notebooks.")
        return []
    return names


def _read_folder(submission: Submission, root: Path) -> None:
    def note(error: OSError) -> None:
        name = os.path.relpath(error.filename, root)
        submission.unreadable.append(f"The folder {name} cannot be opened: {error.strerror}.")

    found: list[str] = []
    for folder, folders, files in os.walk(root, onerror=note):
        folders[:] = [name for name in folders if not _is_skipped(name)]
        inside = Path(folder).relative_to(root)
        if folders and len(inside.parts) == MAX_DEPTH:
            folders.clear()
            problem = f"The folder {inside.parts[0]} is over the limit of {MAX_DEPTH} levels."
            submission.unreadable.append(problem)
        found += [(inside / name).as_posix() for name in files if not _is_skipped(name)]
    # Course platforms put each learner's uploaded archive in a folder of its own.
    names = _in_order(found, ".ipynb") or _in_order(found, ".zip")
    for name in _acceptable(submission, names, "The folder"):
        if Path(os.path.realpath(root / name)).is_relative_to(root):
            _read_file(submission, root / name, name)
        else:
            submission.unreadable.append(f"{name} is a link to a file outside the folder.")


def _read_file(submission: Submission, path: Path, name: str) -> None:
    try:
        if path.suffix.lower() == ".zip" and path.is_file():
            _read_archive(submission, path, name)
        else:
            _read_cells(submission, read_code_cells(path), name)
    except UnreadableNotebook as reason:
        submission.unreadable.append(f"{name} {reason}.")
    except OSError as error:
        submission.unreadable.append(f"{name} cannot be opened: {error.strerror}.")


def _read_archive(submission: Submission, path: Path, name: str) -> None:
    """Nothing is unpacked to disk, so the names inside can do no harm."""
    over = f"over the limit of {MAX_ARCHIVE_BYTES >> 20} MiB: hand in only the notebooks"
    if path.stat().st_size > MAX_ARCHIVE_BYTES:
        raise UnreadableNotebook(f"is {over}")
    try:
        archive = zipfile.ZipFile(path)
    except Exception as error:  # zipfile has no one error for a damaged archive
        raise UnreadableNotebook(f"is damaged, or not a zip archive ({error})") from error
    with archive:
        members = [
            member
            for member in archive.namelist()
            if not any(map(_is_skipped, PurePosixPath(member.replace("\\", "/")).parts))
        ]
        members = _acceptable(submission, _in_order(members, ".ipynb"), name)
        if sum(archive.getinfo(member).file_size for member in members) > MAX_ARCHIVE_BYTES:
            raise UnreadableNotebook(f"would expand to {over}")
        for member in members:
            try:
                _read_cells(submission, _member_cells(archive, member), f"{name}/{member}")
            except UnreadableNotebook as reason:
                submission.unreadable.append(f"{name}/{member} {reason}.")


def _member_cells(archive: zipfile.ZipFile, member: str) -> list[CodeCell]:
    info = archive.getinfo(member)
    if info.flag_bits & 1:
        raise UnreadableNotebook("is locked with a password")
    # zipfile bounds what it expands at a time only for these two methods.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnreadableNotebook("is packed with an unusual method: use ordinary zip (deflate)")
    try:
        with archive.open(member) as file:
            return code_cells(parse_cells(file))
    except UnreadableNotebook:
        raise
    except Exception as error:
        raise UnreadableNotebook(f"is damaged inside the archive ({error})") from error


def _read_cells(submission: Submission, cells: list[CodeCell], file: str) -> None:
    for cell in cells:
        if cell.answer:
            exercise, magic = cell.answer
            answer = Answer(magic.body, magic.first_line, file, cell.number)
            submission.answers.setdefault(exercise, []).append(answer)
        elif _MEANT_AS_ANSWER.search(cell.source):
            submission.notes.append(
                f"Cell {cell.number} of {file} was not read. "
                "An answer's first line must start like `%%exercise 16.1`."
            )
