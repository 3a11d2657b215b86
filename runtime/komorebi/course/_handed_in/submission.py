"""Finding a learner's answers in their notebooks, folders and zip archives."""

import functools
import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from komorebi.course._checking.catalogue import pages
from komorebi.course._checking.released import text_digests
from komorebi.course._copies.record import MOST_RECORD_BYTES, RECORD, exercises_recorded
from komorebi.course._handed_in.entries import (
    MAX_ARCHIVE_BYTES,
    NOTEBOOK,
    OTHER_ARCHIVE,
    OVER_THE_LIMIT,
    ZIP,
    Entry,
    OnDisk,
    Room,
    is_left_out,
    is_litter,
    stem,
    unzipped,
)
from komorebi.course._handed_in.roster import Person
from komorebi.course._notebook import (
    MAX_NOTEBOOK_BYTES,
    PRIVATE,
    UnreadableNotebook,
    code_cells,
    joined_text,
    parse_cells,
)

MAX_NOTEBOOKS = 500
MAX_DEPTH = 50
MAX_ZIP_DEPTH = 5
_MOST_RECORDS = 50
MEANT_AS_ANSWER = re.compile(r"^[ \t]*(?:%%exercise\b|%exercise[ \t]+\d)", re.MULTILINE)

_Found = tuple[str, Entry]  # with its path, as reports give it


@dataclass(frozen=True)
class Answer:
    source: str
    first_line: int
    file: str
    cell: int
    is_private: bool = False


@dataclass
class Submission:
    name: str
    # By exercise id, in the order in which they were read. The last attempted one counts.
    answers: dict[str, list[Answer]] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)
    """Why something that may hold answers could not be read."""
    unread: list[str] = field(default_factory=list)
    """The files that are neither notebooks nor zip archives."""
    notes: list[str] = field(default_factory=list)
    id: str | None = None
    """What the course platform calls the learner."""
    late: bool = False
    team: str = ""
    """Learners of one team share their files."""
    person: Person | None = None
    texts: set[str] = field(default_factory=set)
    """The digests of its notebooks' Markdown cells."""
    recorded: set[str] = field(default_factory=set)
    """The exercises that a copy's record says it was handed out with."""

    @property
    def may_hide_answers(self) -> bool:
        return bool(self.unreadable) or any(map(OTHER_ARCHIVE.search, self.unread))


def read_submission(path: Path) -> Submission:
    entry = OnDisk(Path(os.path.abspath(path)))  # noqa: PTH100 (not a link's target)
    submission = Submission(stem(entry))
    if entry.is_folder or ZIP.search(entry.name):
        read_into(submission, [("" if entry.is_folder else entry.name, entry)])
    else:
        _Reader(submission).notebook(entry.name, entry)  # whatever its name ends in
    return submission


def read_into(submission: Submission, handed_in: Iterable[_Found]) -> None:
    """Read these files and folders, of which a later one's answers count before an earlier's."""
    reader = _Reader(submission)
    for path, entry in handed_in:
        reader.anything(path, entry)
    reader.finish()


class _Reader:
    """One learner's limits hold for all their files together."""

    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._room = Room()
        self._counts: Counter[str] = Counter()
        self._left_out: list[str] = []
        self._records = 0

    def anything(self, path: str, entry: Entry) -> None:
        with self._blaming(path or "The folder"):
            self._files(list(self._walk(path, entry, 0)), 0)

    def finish(self) -> None:
        submission = self._submission
        if self._counts["notebooks"]:
            return
        archives = [path for path in submission.unread if OTHER_ARCHIVE.search(path)]
        submission.unreadable += [
            f"{path} is not a zip archive: unpack it into a folder." for path in archives
        ]
        others = [path for path in submission.unread if not OTHER_ARCHIVE.search(path)]
        submission.unread = others + self._left_out
        if not submission.unreadable:
            submission.notes.append("What was handed in holds no notebook (.ipynb file).")

    @contextmanager
    def _blaming(self, what: str) -> Iterator[None]:
        try:
            yield
        except UnreadableNotebook as reason:
            self._submission.unreadable.append(f"{what} {reason}.")

    def _walk(self, path: str, entry: Entry, depth: int) -> Iterator[_Found]:
        if not entry.is_folder:
            yield path, entry
            return
        if depth > MAX_DEPTH:
            top = path.rsplit("/", MAX_DEPTH)[0]
            problem = f"The folder {top} is over the limit of {MAX_DEPTH} levels."
            self._submission.unreadable.append(problem)
            return
        children = []
        with self._blaming(f"The folder {path or '.'}"):
            children = [child for child in entry.children() if not is_litter(child)]
        for child in children:
            inner = f"{path}/{child.name}" if path else child.name
            if not is_left_out(child):
                yield from self._walk(inner, child, depth + 1)
            elif NOTEBOOK.search(child.name):
                self._submission.notes.append(f"{inner} was not read, because it is hidden.")
            else:
                self._left_out.append(inner)
                if child.name == RECORD and not child.is_folder:
                    self._record(child)

    def _record(self, entry: Entry) -> None:
        self._records += 1
        if self._records <= _MOST_RECORDS:
            with suppress(UnreadableNotebook):
                self._submission.recorded |= exercises_recorded(entry.read(MOST_RECORD_BYTES))

    def _files(self, files: list[_Found], zip_depth: int) -> None:
        """Archives come first: one beside a notebook is more likely a backup than the work."""
        archives = [found for found in files if ZIP.search(found[0])]
        notebooks = [found for found in files if NOTEBOOK.search(found[0])]
        counts = self._counts + Counter(notebooks=len(notebooks), archives=len(archives))
        for kind, count in counts.items():
            if count > MAX_NOTEBOOKS:
                raise UnreadableNotebook(f"is over the limit of {MAX_NOTEBOOKS} {kind}")
        if zip_depth:
            self._room.take(sum(entry.size() for _, entry in notebooks))
        self._counts = counts
        self._submission.unread += [
            path
            for path, _ in files
            if not (ZIP.search(path) or NOTEBOOK.search(path) or _was_handed_out(path))
        ]
        for path, entry in sorted(archives, key=as_they_were_made):
            self._archive(path, entry, zip_depth + 1)
        for path, entry in sorted(notebooks, key=as_they_were_made):
            self.notebook(path, entry)

    def _archive(self, path: str, entry: Entry, zip_depth: int) -> None:
        with self._blaming(path):
            if zip_depth > MAX_ZIP_DEPTH:
                raise UnreadableNotebook(f"is over the limit of {MAX_ZIP_DEPTH} zips in each other")
            if entry.size() > MAX_ARCHIVE_BYTES:
                raise UnreadableNotebook(f"is {OVER_THE_LIMIT}")
            # The class's own archive costs a learner nothing, so that unpacking it changes no mark.
            with unzipped(entry, self._room if zip_depth > 1 else Room()) as folder:
                files = list(self._walk(path, folder, 0))
                if not files:
                    self._submission.unread.append(path)
                self._files(files, zip_depth)

    def notebook(self, path: str, entry: Entry) -> None:
        with self._blaming(path):
            _read_cells(self._submission, path, entry.read(MAX_NOTEBOOK_BYTES + 1))


def as_they_were_made(found: _Found) -> tuple[bool, list[str]]:
    """Without their endings, "name-Copy1" and "name (1)" come after "name"."""
    path, entry = found
    return path.lower().endswith(".ipynb"), [*path.split("/")[:-1], stem(entry)]


@functools.cache
def _pictures() -> set[tuple[str, ...]]:
    return {path.parts[-2:] for page in pages() for path in page.folder.glob("*.svg")}


def _was_handed_out(path: str) -> bool:
    return tuple(path.split("/")[-2:]) in _pictures()


def _read_cells(submission: Submission, file: str, data: bytes) -> None:
    cells = parse_cells(io.BytesIO(data))
    submission.texts.update(text_digests(cells))
    for cell in code_cells(cells):
        if cell.answer:
            exercise, magic = cell.answer
            answer = Answer(magic.body, magic.first_line, file, cell.number, magic.has(PRIVATE))
            submission.answers.setdefault(exercise, []).append(answer)
        elif MEANT_AS_ANSWER.search(cell.source):
            submission.notes.append(
                f"Cell {cell.number} of {file} was not read. "
                "An answer's first line must start like `%%exercise 16.1`."
            )
    for number, stored in enumerate(cells, 1):
        if not isinstance(stored, dict) or (kind := stored.get("cell_type")) == "code":
            continue
        if MEANT_AS_ANSWER.search(joined_text(stored.get("source"))):
            submission.notes.append(
                f"Cell {number} of {file} was not read. It looks like an answer, but is a "
                f"{'Markdown' if kind == 'markdown' else 'raw'} cell, not a code cell."
            )
