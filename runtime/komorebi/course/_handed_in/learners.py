"""Making one submission for each learner, out of a class's download and its roster."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from komorebi.course._errors import WrongCall
from komorebi.course._handed_in.download import open_download
from komorebi.course._handed_in.entries import ZIP, OnDisk, may_hold_answers
from komorebi.course._handed_in.platforms import Upload
from komorebi.course._handed_in.roster import Person, Platform, Roster, key, letters
from komorebi.course._handed_in.submission import Submission, as_they_were_made, read_into
from komorebi.course._text import some_of

NOTHING_HANDED_IN = "Handed in nothing."


@dataclass(frozen=True)
class Class:
    submissions: list[Submission]
    unread: list[str] = field(default_factory=list)
    """The files that are nobody's."""
    assignment: str = ""
    """Its title, if the download gives it."""


@dataclass
class _Learner:
    uploads: list[Upload]
    person: Person | None = None
    team: str = ""
    notes: list[str] = field(default_factory=list)


def read_class(path: Path, roster: Roster | None, due: datetime | None) -> Class:
    with open_download(path, roster) as uploads:
        if due and not any(upload.attempt for upload in uploads):
            raise WrongCall(
                f"--due needs Blackboard's times of attempts, and {path} has none. Canvas's file "
                "names and Moodle's worksheet say themselves which work is late"
            )
        bundles, strays = _bundles(uploads, roster)
        learners = _matched(bundles, roster) if roster else list(map(_Learner, bundles))
        is_named_by_roster = bool(roster and roster.platform)
        submissions = [_read(learner, path, due, is_named_by_roster) for learner in learners]
    if roster:
        submissions += _absent(learners, roster)
    _tell_apart(submissions, learners)
    titles = {upload.assignment for upload in uploads if upload.assignment}
    return Class(submissions, strays, titles.pop() if len(titles) == 1 else "")


def _bundles(uploads: list[Upload], roster: Roster | None) -> tuple[list[list[Upload]], list[str]]:
    """The uploads that the download itself gives to one learner, and the names of the rest."""
    bundles: dict[object, list[Upload]] = defaultdict(list)
    plain: dict[str, int] = {}
    others = []
    for number, upload in enumerate(uploads):
        if upload.platform:
            bundles[upload.platform, key(upload.id or upload.name)].append(upload)
        elif may_hold_answers(upload.entry) and not upload.entry.name.startswith("."):
            bundles[number].append(upload)
            plain[key(upload.name)] = number
        else:
            others.append(upload)
    directory = _Directory(roster) if roster else None
    strays = []
    for upload in others:
        name = key(upload.name)
        if name in plain or (directory and directory.find(upload)):
            bundles[plain.get(name, name)].append(upload)
        elif not (roster and _is_file(upload, roster.path)):
            strays.append(upload.entry.name)
    return list(bundles.values()), strays


def _is_file(upload: Upload, path: Path) -> bool:
    entry = upload.entry
    return isinstance(entry, OnDisk) and os.path.realpath(entry.path) == os.path.realpath(path)


class _Directory:
    """Finds an upload's people on the roster."""

    def __init__(self, roster: Roster) -> None:
        self._platform = roster.platform
        self._by: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for person in roster.people:
            names = [person.name, *person.other_names]
            keys = {("id", key(person.id or "")), ("group", letters(person.group))}
            keys |= {("name", key(name)) for name in names}
            keys |= {("letters", letters(name)) for name in [*names, _turned(person.name)]}
            for kind, value in keys:
                if value:
                    self._by[kind, value].append(person)

    def team(self, upload: Upload) -> list[Person]:
        """Moodle names a group's folder after the group, with a number that is no participant's."""
        is_moodle = upload.platform is Platform.MOODLE
        return self._by["group", letters(upload.name)] if is_moodle else []

    def find(self, upload: Upload) -> list[Person]:
        """More than one, if the upload has only a name and they share it."""
        named = self._by["name", key(upload.name)]
        if upload.platform or self._platform:
            named = named or self._by["letters", letters(upload.name)]
        if upload.platform and upload.platform is self._platform:
            return self._by["id", key(upload.id or "")] or [one for one in named if not one.id]
        return named


def _turned(name: str) -> str:
    """With the family name at the other end."""
    before, _, after = name.partition(",") if "," in name else name.rpartition(" ")
    return f"{after} {before}"


def _matched(bundles: list[list[Upload]], roster: Roster) -> list[_Learner]:
    directory = _Directory(roster)
    found = [directory.find(bundle[0]) for bundle in bundles]
    claims = Counter(
        person
        for bundle, people in zip(bundles, found, strict=True)
        if bundle[0].platform and not directory.team(bundle[0])
        for person in people
    )
    learners: dict[object, _Learner] = {}
    for number, (bundle, people) in enumerate(zip(bundles, found, strict=True)):
        team = directory.team(bundle[0])
        if team or (len(people) == 1 and claims[people[0]] <= 1):
            for person in team or people:
                learner = learners.setdefault(person, _Learner([], person))
                learner.uploads += bundle
                learner.team = person.group if team else learner.team
        elif people:
            advice = "Name the work by an id, or give the platform's own roster."
            note = f"Not matched with the roster: several learners have this name. {advice}"
            learners[number] = _Learner(bundle, notes=[note])
        else:
            learners[number] = _Learner(bundle, notes=["Not on the roster."])
    return list(learners.values())


def _absent(learners: list[_Learner], roster: Roster) -> list[Submission]:
    directory = _Directory(roster)
    present = {learner.person for learner in learners}
    doubts = {
        person: f"{learner.uploads[0].entry.name} may be theirs, or a namesake's."
        for learner in learners
        if learner.person is None
        for person in directory.find(learner.uploads[0])
    }
    absent = []
    for person in roster.people:
        if person in present or person.is_test_student:
            continue
        absent.append(submission := Submission(person.name, id=person.id, person=person))
        if person in doubts:
            submission.unreadable.append(doubts[person])
        else:
            submission.notes.append(NOTHING_HANDED_IN)
        if person.has_submitted:
            submission.notes.append("Moodle's worksheet has a submission that the download lacks.")
    return absent


def _read(
    learner: _Learner, download: Path, due: datetime | None, is_named_by_roster: bool
) -> Submission:
    uploads = sorted(learner.uploads, key=_oldest_first)
    first, person = uploads[0], learner.person
    submission = Submission(first.name, id=first.id, team=learner.team, person=person)
    if person and (is_named_by_roster or first.platform):
        submission.name, submission.id = person.name, person.id or first.id
    files = []
    for upload in uploads:
        entry = upload.entry
        if isinstance(entry, OnDisk) and entry.is_folder and _holds(entry.path, download):
            problem = f"{entry.name} is a link to a folder that holds the whole class."
            submission.unreadable.append(problem)
        elif not upload.is_receipt:
            is_their_folder = entry.is_folder and not upload.platform and len(uploads) == 1
            files.append(("" if is_their_folder else entry.name, entry))
    read_into(submission, files)
    if lateness := _lateness(uploads, person, due):
        submission.late = True
        submission.notes.append(lateness)
    submission.notes += [*_remarks(uploads, learner), *learner.notes]
    return submission


def _oldest_first(upload: Upload) -> tuple[object, ...]:
    """What the instructor added, such as work that came by mail, is the latest.

    Files that came together are taken as they would be in a folder.
    """
    entry = upload.entry
    together = not ZIP.search(entry.name), as_they_were_made((entry.name, entry))
    return not upload.platform, upload.attempt, upload.file_number, together


def _holds(folder: Path, download: Path) -> bool:
    return download.resolve().is_relative_to(folder.resolve())


def _lateness(uploads: Sequence[Upload], person: Person | None, due: datetime | None) -> str:
    status = person.status.split(" - ") if person else []
    if said := [part.strip() for part in status if key(part).split()[-1:] == ["late"]]:
        return f"Handed in late ({said[0]}, says Moodle)."
    last = max(upload.attempt for upload in uploads)
    if due and last > f"{due:%Y-%m-%d-%H-%M-%S}":
        return f"Handed in late, at {_in_words(last)}."
    return "Handed in late." if any(upload.late for upload in uploads) else ""


def _in_words(attempt: str) -> str:
    return f"{attempt[:10]} {attempt[11:].replace('-', ':')}"


def _remarks(uploads: Sequence[Upload], learner: _Learner) -> Iterable[str]:
    attempts = sorted({upload.attempt for upload in uploads if upload.attempt})
    if len(attempts) > 1:
        yield (
            f"There are {len(attempts)} attempts, the last at {_in_words(attempts[-1])}. "
            "The latest answer to each exercise counts."
        )
    work = [upload for upload in uploads if upload.platform or may_hold_answers(upload.entry)]
    if len(work) > 1 and not all(upload.platform for upload in work):
        yield f"Read as one learner's: {some_of([upload.entry.name for upload in work])}."
    if learner.team:
        yield f"Handed in by the group {learner.team}."
    if learner.person and key(learner.person.status).startswith("draft"):
        yield "Moodle has this as a draft, which was not submitted."


def _tell_apart(submissions: list[Submission], learners: list[_Learner]) -> None:
    counts = Counter(submission.name for submission in submissions)
    entries = [learner.uploads[0].entry for learner in learners]
    for number, submission in enumerate(submissions):
        name = submission.name
        if counts[name] == 1:
            continue
        if submission.id:
            submission.name = f"{name} ({submission.id})"
        elif number < len(entries) and not entries[number].is_folder:
            submission.name = entries[number].name
            submission.notes.append(f"Something else was handed in as {name}, too.")
