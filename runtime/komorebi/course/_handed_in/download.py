"""Opening a class's folder or zip archive, down to the level that has an entry for each learner."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from komorebi.course._checking.catalogue import pages
from komorebi.course._errors import WrongCall
from komorebi.course._handed_in.entries import (
    NOTEBOOK,
    ZIP,
    Entry,
    InZip,
    OnDisk,
    Room,
    is_left_out,
    is_litter,
    may_hold_answers,
    stem,
    unzipped,
)
from komorebi.course._handed_in.platforms import Upload, identify
from komorebi.course._handed_in.roster import Roster, key
from komorebi.course._notebook import UnreadableNotebook

_MOST_WRAPPERS = 3


@contextmanager
def open_download(path: Path, roster: Roster | None) -> Iterator[list[Upload]]:
    with ExitStack() as archives:
        opener = _Opener(roster)
        if path.is_dir():
            # Unfenced: the instructor may link a learner's folder into the class.
            entries = _visible([OnDisk(child) for child in sorted(path.iterdir())])
        elif ZIP.search(path.name):
            try:
                entries = opener.inside(OnDisk(path), archives)
            except UnreadableNotebook as reason:
                raise WrongCall(f"{path} {reason}") from reason
        else:
            raise WrongCall(f"--class needs a folder or a zip archive, and {path} is neither")
        yield identify(opener.unwrapped(entries, archives, _MOST_WRAPPERS), roster)


def _visible(entries: Sequence[Entry]) -> list[Entry]:
    return [
        entry
        for entry in entries
        if not is_litter(entry) and (not is_left_out(entry) or NOTEBOOK.search(entry.name))
    ]


class _Opener:
    def __init__(self, roster: Roster | None) -> None:
        self._roster, self._room = roster, Room()
        people = roster.people if roster else []
        self._listed = {key(name) for one in people for name in (one.name, *one.other_names)}

    def inside(self, entry: Entry, archives: ExitStack) -> list[Entry]:
        if not entry.is_folder:
            entry = archives.enter_context(unzipped(entry, self._room))
        return _visible(entry.children())

    def unwrapped(self, entries: list[Entry], archives: ExitStack, levels: int) -> list[Entry]:
        """With each folder or zip that holds a class, not one learner, replaced by its entries."""
        uploads = identify(entries, self._roster)
        work = [upload for upload in uploads if may_hold_answers(upload.entry)]
        is_download = any(upload.platform for upload in work)
        found: list[Entry] = []
        for upload in uploads:
            entry = upload.entry
            if upload.platform or not may_hold_answers(entry):
                found.append(entry)
            elif levels and (held := self._class_in(entry, len(work) == 1, archives, levels - 1)):
                found += held
            elif is_download:
                found.append(entry)
            else:  # among plain names, every one is a learner's
                return entries
        return found

    def _class_in(
        self, entry: Entry, is_alone: bool, archives: ExitStack, levels: int
    ) -> list[Entry]:
        if key(stem(entry)) in self._listed or not (entry.is_folder or ZIP.search(entry.name)):
            return []
        # What cannot be read here is reported when it is read as a learner's.
        with suppress(UnreadableNotebook), ExitStack() as opened:
            entries = self.unwrapped(self.inside(entry, opened), opened, levels)
            if self._is_class(entries, is_alone, isinstance(entry, InZip)):
                archives.enter_context(opened.pop_all())
                return entries
        return []

    def _is_class(self, entries: list[Entry], is_alone: bool, is_in_zip: bool) -> bool:
        uploads = identify(entries, self._roster)
        learners = {(upload.name, upload.id) for upload in uploads if upload.platform}
        if not is_alone:
            return len(learners) > 1
        is_listed = any(key(upload.name) in self._listed for upload in uploads)
        # Zipping a class's folder puts that folder in the archive.
        was_zipped = is_in_zip and sum(map(may_hold_answers, entries)) > 1
        of_lessons = {page.folder.name for page in pages()}
        is_one_copy = any(entry.name in of_lessons for entry in entries)
        return bool(learners) or is_listed or (was_zipped and not is_one_copy)
