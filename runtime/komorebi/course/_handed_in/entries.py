"""Files and folders, which are read alike on disk and inside a zip archive.

Nothing is unpacked to disk, so the names inside an archive can do no harm.
"""

import contextlib
import io
import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from komorebi.course._copies.record import BACKUPS, BOOK
from komorebi.course._notebook import UnreadableNotebook

MAX_ARCHIVE_BYTES = 200 * 2**20
OVER_THE_LIMIT = f"over the limit of {MAX_ARCHIVE_BYTES >> 20} MiB: hand in only the notebooks"
# Browsers add .json or .txt, and then a platform may number the copy: work.ipynb-1.txt.
NOTEBOOK = re.compile(r"\.ipynb(?:[-\d ()]{0,6}\.(?:json|txt))?\Z", re.IGNORECASE)
ZIP = re.compile(r"\.zip\Z", re.IGNORECASE)
OTHER_ARCHIVE = re.compile(r"\.(?:rar|7z|tgz|tar(?:\.\w{1,4})?)\Z", re.IGNORECASE)
_LITTER = re.compile(r"__MACOSX|\._.*|\.DS_Store|Thumbs\.db|desktop\.ini", re.DOTALL)
_LEFT_OUT = {"_build", "node_modules", "site-packages", BACKUPS, BOOK}
_INDEX_RECORD = b"PK\1\2"
_BYTES_PER_RECORD = 1024  # about what zipfile keeps in memory for each


@dataclass(frozen=True)
class OnDisk:
    path: Path
    fence: Path | None = None
    """The learner's folder, out of which no link may lead."""

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def is_folder(self) -> bool:
        # Path's own tests raise for some links.
        return os.path.isdir(self.path) and not (self.fence and os.path.islink(self.path))  # noqa: PTH112, PTH114

    def children(self) -> list["Entry"]:
        with _naming_os_errors():
            fence = self.fence or self.path.resolve()
            return [OnDisk(path, fence) for path in sorted(self.path.iterdir())]

    def size(self) -> int:
        if self.fence and not Path(os.path.realpath(self.path)).is_relative_to(self.fence):
            raise UnreadableNotebook("is a link to a file outside the folder")
        with _naming_os_errors():
            if not self.path.is_file():
                raise UnreadableNotebook("is not an ordinary file")
            return self.path.stat().st_size

    def read(self, most: int) -> bytes:
        most = min(most, self.size())
        with _naming_os_errors(), self.path.open("rb") as file:
            return file.read(most)


@dataclass(frozen=True)
class InZip:
    archive: zipfile.ZipFile
    name: str
    member: zipfile.ZipInfo | None = None
    inside: tuple[tuple[str, zipfile.ZipInfo], ...] = ()
    """A folder's members, each with its path from here."""

    @property
    def is_folder(self) -> bool:
        return self.member is None

    def children(self) -> list["Entry"]:
        found: list[Entry] = []
        folders: dict[str, list[tuple[str, zipfile.ZipInfo]]] = {}
        for path, member in self.inside:
            name, slash, rest = path.partition("/")
            if slash:
                folders.setdefault(name, []).append((rest, member))
            elif name:
                found.append(InZip(self.archive, name, member))
        found += [InZip(self.archive, name, None, tuple(held)) for name, held in folders.items()]
        return sorted(found, key=lambda entry: entry.name)

    def size(self) -> int:
        return self.member.file_size if self.member else 0

    def read(self, most: int) -> bytes:
        assert self.member
        if self.member.flag_bits & 1:
            raise UnreadableNotebook("is locked with a password")
        # zipfile bounds what it expands at a time only for these two methods.
        if self.member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableNotebook("is packed with an unusual method: use ordinary zip (deflate)")
        try:
            with self.archive.open(self.member) as file:
                return file.read(most)
        except Exception as error:
            raise UnreadableNotebook(f"is damaged inside the archive ({error})") from error


Entry = OnDisk | InZip


class Room:
    """What is left of the bytes that one learner's archives may expand to."""

    def __init__(self) -> None:
        self._left = MAX_ARCHIVE_BYTES

    def take(self, size: int) -> None:
        if size > self._left:
            raise UnreadableNotebook(f"would expand to {OVER_THE_LIMIT}")
        self._left -= size


@contextlib.contextmanager
def unzipped(entry: Entry, room: Room) -> Iterator[InZip]:
    """The archive as a folder. One that is itself in an archive takes `room` in memory."""
    size = entry.size()
    source: Path | io.BytesIO
    if isinstance(entry, OnDisk):
        source = entry.path
    else:
        room.take(size)
        data = entry.read(size)
        room.take(data.count(_INDEX_RECORD) * _BYTES_PER_RECORD)
        source = io.BytesIO(data)
    try:
        archive = zipfile.ZipFile(source)
    except Exception as error:  # zipfile has no one error for a damaged archive
        raise UnreadableNotebook(f"is damaged, or not a zip archive ({error})") from error
    with archive:
        members = tuple((_path_of(member), member) for member in archive.infolist())
        yield InZip(archive, entry.name, None, members)


def _path_of(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & 0x800:
        # Canvas and macOS write UTF-8 without setting this flag, and zipfile then assumes CP437.
        with contextlib.suppress(UnicodeError):
            path = path.encode("cp437").decode()
    *folders, name = re.split(r"[/\\]", path)
    return "/".join([*(part for part in folders if part not in ("", ".", "..")), name])


@contextlib.contextmanager
def _naming_os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnreadableNotebook(f"cannot be opened: {error.strerror}") from error


def is_litter(entry: Entry) -> bool:
    """Whether an operating system put it there."""
    return bool(_LITTER.fullmatch(entry.name))


def is_left_out(entry: Entry) -> bool:
    """Whether it is hidden, or a folder of old copies or of installed programs."""
    return entry.name.startswith(".") or entry.name in _LEFT_OUT


def may_hold_answers(entry: Entry) -> bool:
    kinds = (NOTEBOOK, ZIP, OTHER_ARCHIVE)
    return entry.is_folder or any(kind.search(entry.name) for kind in kinds)


def stem(entry: Entry) -> str:
    """A folder's name, or a file's without its ending."""
    if entry.is_folder:
        return entry.name
    ending = NOTEBOOK.search(entry.name) or OTHER_ARCHIVE.search(entry.name)
    return entry.name[: ending.start()] if ending else Path(entry.name).stem
