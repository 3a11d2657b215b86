"""Whose a file is, by the name that Canvas, Moodle or Blackboard gave it."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from komorebi.course._handed_in.entries import Entry, stem
from komorebi.course._handed_in.roster import Platform, Roster, key, letters
from komorebi.course._handed_in.submission import MEANT_AS_ANSWER
from komorebi.course._notebook import UnreadableNotebook

# Searched for, since the name before it and the learner's own file name after it are free text.
_MARKS = {
    Platform.MOODLE: re.compile(r"(?:_(?P<id>\d{1,20}))?_assignsubmission_[a-z]"),
    Platform.BLACKBOARD: re.compile(
        r"_(?P<word>[^\W\d_]{1,20})_(?P<time>\d{4}(?:-\d\d){5})(?P<end>_|\.txt\Z)"
    ),
    Platform.CANVAS: re.compile(
        r"(?=(?:(?:^|_)(?P<late>LATE|late))?"
        r"(?:(?:^|_)(?P<anonymous>anon_[^\W_]{5})|_(?P<id>[1-9]\d{0,19}))"
        r"_(?:(?P<file>[1-9]\d{0,19})_.|(?:text|link)\.html\Z))"
    ),
}
_RECEIPT_BYTES = 2**16
_LONGEST_NAME = 1000  # a zip allows 65,535 characters, each of which could start a reading


@dataclass(frozen=True)
class Upload:
    """A file or folder of a class's download. With no `platform`, it is named after its learner."""

    entry: Entry
    name: str
    platform: Platform | None = None
    id: str | None = None
    late: bool = False
    file_number: int = 0
    attempt: str = ""
    """When it was handed in, as 2026-09-01-10-11-12."""
    assignment: str = ""
    is_receipt: bool = False


def identify(entries: Sequence[Entry], roster: Roster | None) -> list[Upload]:
    """An upload for each entry, in their order."""
    listed = {key(person.name) for person in roster.people} if roster else set()
    free = [e for e in entries if len(e.name) <= _LONGEST_NAME and key(stem(e)) not in listed]
    found = {
        Platform.MOODLE: _moodle(free),
        Platform.BLACKBOARD: _blackboard(free, _names_by_id(roster, Platform.BLACKBOARD)),
        Platform.CANVAS: _canvas(free, _names_by_id(roster, Platform.CANVAS)),
    }
    # A learner's own file name may look like another platform's, so the likeliest decides.
    expected = roster.platform if roster else None
    by_name: dict[str, Upload] = {}
    for platform in sorted(Platform, key=lambda one: (one is not expected, -len(found[one]))):
        by_name = {upload.entry.name: upload for upload in found[platform]} | by_name
    return [
        replace(by_name[entry.name], entry=entry)
        if entry.name in by_name
        else Upload(entry, stem(entry))
        for entry in entries
    ]


def _names_by_id(roster: Roster | None, platform: Platform) -> dict[str, str]:
    people = roster.people if roster and roster.platform is platform else []
    return {key(person.id): person.name for person in people if person.id}


def _moodle(entries: Sequence[Entry]) -> list[Upload]:
    """`A Alpha_5_assignsubmission_file_`, as a folder or before a file's name."""
    return [
        Upload(entry, entry.name[: mark.start()], Platform.MOODLE, mark["id"])
        for entry in entries
        if (mark := _MARKS[Platform.MOODLE].search(entry.name))
    ]


def _canvas(entries: Sequence[Entry], names: dict[str, str]) -> list[Upload]:
    """`alphaa_LATE_71_9001_work.ipynb`: the learner's ID, and then the file's."""
    sure, guessed = [], []
    for entry in entries:
        readings = [
            Upload(
                entry,
                entry.name[: mark.start()] or mark["anonymous"] or mark["id"],
                Platform.CANVAS,
                mark["anonymous"] or mark["id"],
                late=bool(mark["late"]),
                file_number=int(mark["file"] or 0),
            )
            for mark in _MARKS[Platform.CANVAS].finditer(entry.name)
        ]
        listed = [one for one in readings if _is_listed(one, names)]
        # A group's file has the group's name, and a member's ID.
        listed += [one for one in readings[:1] if one.id in names and not _is_date(one)]
        sure += listed[:1]
        guessed += [] if listed else readings[:1]
    uploads = sure + _plausible(guessed)
    # Canvas makes no folders, but an instructor may have unpacked a learner's zip.
    return uploads if names or not all(upload.entry.is_folder for upload in uploads) else []


def _is_listed(upload: Upload, names: dict[str, str]) -> bool:
    name = names.get(upload.id or "")
    return name is not None and sorted(letters(name)) == sorted(letters(upload.name))


def _is_date(upload: Upload) -> bool:
    return bool(re.fullmatch(r"20[23]\d_\d\d?|\d\d?_20[23]\d", f"{upload.id}_{upload.file_number}"))


def _plausible(uploads: list[Upload]) -> list[Upload]:
    """Without those that people named so, such as `lab_1_101_ann` and `lab_1_101_bob`.

    Canvas writes names in lower case and without spaces, gives an ID to one learner, and gives a
    number to one file.
    """
    names, files = defaultdict(set), defaultdict(set)
    for upload in uploads:
        names[upload.id].add(letters(upload.name))
        files[upload.name, upload.file_number].add(stem(upload.entry))
    return [
        upload
        for upload in uploads
        if upload.name in (upload.id, upload.name.lower().replace(" ", ""))
        and len(names[upload.id]) == 1
        and (len(files[upload.name, upload.file_number]) == 1 or not upload.file_number)
        and not _is_date(upload)
    ]


def _blackboard(entries: Sequence[Entry], names: dict[str, str]) -> list[Upload]:
    """`Week 1_aa_attempt_2026-09-01-10-11-12_work.ipynb`, and a receipt that ends at the time."""
    marked = [
        (entry, entry.name[: mark.start()], mark)
        for entry in entries
        if (mark := _MARKS[Platform.BLACKBOARD].search(entry.name))
        and "_" in entry.name[: mark.start()]
    ]
    receipts = {entry.name: _text(entry) for entry, _, mark in marked if mark["end"] != "_"}
    usernames = {
        start: named[1]
        for entry, start, _ in marked
        if (named := re.match(r".*\(([^()\n]+)\)\s*$", receipts.get(entry.name, ""), re.MULTILINE))
        and start.endswith(f"_{named[1]}")
    }
    # "attempt" is translated, and then only a receipt shows that this is Blackboard.
    marked = [one for one in marked if one[2]["word"] == "attempt" or one[1] in usernames]
    title = _title({start for _, start, _ in marked}, names)
    uploads = []
    for entry, start, mark in marked:
        username = usernames.get(start) or (start[len(title) :] if title else start.split("_")[-1])
        uploads.append(
            Upload(
                entry,
                username,
                Platform.BLACKBOARD,
                username,
                attempt=mark["time"],
                assignment=start[: -len(username) - 1],
                # One with an answer pasted into it is named among the files that were not read.
                is_receipt=entry.name in receipts
                and not MEANT_AS_ANSWER.search(receipts[entry.name]),
            )
        )
    return uploads


def _title(starts: set[str], names: dict[str, str]) -> str:
    """The assignment's title and its `_`. Both it and a username may hold more of those."""
    shared = os.path.commonprefix(list(starts))  # noqa: RUF071 (these are no paths)
    titles = [shared[: mark.end()] for mark in re.finditer("_", shared)]
    return max(
        reversed(titles),
        key=lambda title: sum(key(start[len(title) :]) in names for start in starts),
        default="",
    )


def _text(receipt: Entry) -> str:
    try:
        return "" if receipt.is_folder else receipt.read(_RECEIPT_BYTES).decode("utf-8", "replace")
    except UnreadableNotebook:
        return ""
