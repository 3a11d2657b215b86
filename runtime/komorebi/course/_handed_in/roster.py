"""Reading a class's roster: a list of names, or the table that a course platform exports."""

import codecs
import csv
import enum
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from komorebi.course._errors import WrongCall

MAX_ROSTER_BYTES = 50 * 2**20
POINTS_POSSIBLE = "points possible"
_DELIMITERS = ",;\t|"


class Platform(enum.StrEnum):
    # Those whose file names are harder to mistake come first.
    MOODLE = "Moodle"
    BLACKBOARD = "Blackboard"
    CANVAS = "Canvas"


_ID_HEADING = {
    Platform.MOODLE: "identifier",
    Platform.BLACKBOARD: "username",
    Platform.CANVAS: "id",
}
_ID = {Platform.MOODLE: re.compile(r"\D*(\d+)"), Platform.CANVAS: re.compile(r"(\d+)(?:\.0+)?")}
_WHOLE_NAME = ("name", "student", "full name")
_FIRST_NAME = ("first name", "firstname")
_LAST_NAME = ("last name", "lastname", "surname")
_OTHER_NAMES = ("sis login id", "sis user id", "student id", "id number", "email address")


@dataclass(eq=False)
class Person:
    name: str
    id: str | None = None
    other_names: list[str] = field(default_factory=list)
    """What else a folder of theirs may be called."""
    group: str = ""
    status: str = ""
    is_test_student: bool = False
    rows: list[int] = field(default_factory=list)

    @property
    def has_submitted(self) -> bool:
        """Whether Moodle's worksheet says so."""
        return key(self.status).startswith("submitted")


@dataclass
class Roster:
    path: Path
    headings: list[str]
    rows: list[list[str]]
    """All under the headings, each as wide as they are."""
    platform: Platform | None = None
    delimiter: str = ","
    encoding: str = "utf-8"
    people: list[Person] = field(default_factory=list)

    def column(self, *headings: str) -> int | None:
        keys = list(map(key, self.headings))
        return next((keys.index(heading) for heading in headings if heading in keys), None)

    @property
    def id_column(self) -> int | None:
        if self.platform is None:
            return None
        return self.column(_ID_HEADING[self.platform]) or 0

    @property
    def name_columns(self) -> set[int | None]:
        """Those that say who a learner is."""
        headings = (*_WHOLE_NAME, *_FIRST_NAME, *_LAST_NAME, *_OTHER_NAMES, "section")
        return {self.id_column, *map(self.column, headings)}


def key(name: str) -> str:
    """macOS stores an accent apart from its letter, and people are careless with capitals."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def letters(name: str) -> str:
    """What is left of a name in any platform's file names."""
    return re.sub(r"[\W_]", "", key(name))


def read_roster(path: Path) -> Roster:
    with path.open("rb") as file:
        data = file.read(MAX_ROSTER_BYTES + 1)
    if len(data) > MAX_ROSTER_BYTES:
        raise WrongCall(f"{path} is over the limit of {MAX_ROSTER_BYTES >> 20} MiB for a roster")
    encoding: str = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:  # what Excel saves on Western Windows
        text = data.removeprefix(codecs.BOM_UTF8).decode(encoding := "cp1252", "replace")
    if "\0" in text:
        raise WrongCall(f"{path} is not text: save the roster as CSV")
    roster = _table(text, path) or Roster(path, ["name"], [[line] for line in text.splitlines()])
    roster.encoding = encoding
    roster.people = _people(roster)
    if not roster.people:
        raise WrongCall(f"{path} lists nobody")
    return roster


def _rows(text: str, path: Path, delimiter: str, strict: bool = False) -> list[list[str]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    try:
        return [row for row in reader if any(map(str.strip, row))]
    except csv.Error as error:
        raise WrongCall(f"{path} is not CSV at line {reader.line_num}: {error}") from error


def _table(text: str, path: Path) -> Roster | None:
    """Blackboard's table ends in .xls, so only a plain one is known by its name."""
    says_table = path.suffix.lower() in (".csv", ".tsv")
    tables = {delimiter: _rows(text, path, delimiter) for delimiter in _DELIMITERS}
    for delimiter, rows in tables.items():
        for number, row in enumerate(rows):
            headings = set(map(key, row))
            platform = _platform(headings)
            if platform:  # it is written back, so a stray quote must not swallow rows
                _rows(text, path, delimiter, strict=True)
            if platform or (says_table and _has_names(headings)):
                return _roster(path, rows[number:], platform, delimiter)
    for delimiter, rows in tables.items():
        if _is_translated_worksheet(rows):
            return _roster(path, rows, Platform.MOODLE, delimiter)
    if not says_table:
        return None
    if any(len(row) > 1 for rows in tables.values() for row in rows):
        raise WrongCall(
            f"{path} has several columns: head the one with the folders' names `name`, or give "
            "Canvas's gradebook, Moodle's grading worksheet or Blackboard's Grade Center as it is"
        )
    return Roster(path, ["name"], tables[","])


def _roster(path: Path, rows: list[list[str]], platform: Platform | None, delimiter: str) -> Roster:
    headings, *below = rows
    width = len(headings)
    for row in below:
        if platform and any(map(str.strip, row[width:])):
            raise WrongCall(f"{path} has more cells than headings in the row of {row[0]!r}")
    padded = [row + [""] * (width - len(row)) for row in below if row != headings]
    return Roster(path, headings, padded, platform, delimiter)


def _has_names(headings: set[str]) -> bool:
    has_both = not (headings.isdisjoint(_FIRST_NAME) or headings.isdisjoint(_LAST_NAME))
    return has_both or not headings.isdisjoint(("name", "full name"))


def _platform(headings: set[str]) -> Platform | None:
    is_home_made = "name" in headings and headings.isdisjoint(("sis login id", "full name"))
    if not is_home_made and "id" in headings and headings & {"student", "sis login id"}:
        return Platform.CANVAS
    if not is_home_made and "identifier" in headings and headings & {"full name", "grade"}:
        return Platform.MOODLE
    if "username" in headings and not headings.isdisjoint(_LAST_NAME):
        return Platform.BLACKBOARD
    return None


def _is_translated_worksheet(rows: list[list[str]]) -> bool:
    """In every language, each of Moodle's rows starts with its word for "Participant 5"."""
    starts = {re.sub(r"\d", "", row[0]) for row in rows[1:]}
    is_worksheet = all(len(row) >= 6 and re.fullmatch(r"\D{3,}\d+", row[0]) for row in rows[1:])
    return is_worksheet and len(starts) == 1


def _people(roster: Roster) -> list[Person]:
    """A learner who is in two sections may have two rows."""
    people: dict[tuple[bool, str], Person] = {}
    for number, person in _each_row(roster):
        people.setdefault((bool(person.id), key(person.id or person.name)), person).rows += [number]
    return list(people.values())


def _each_row(roster: Roster) -> Iterator[tuple[int, Person]]:
    keys = list(map(key, roster.headings))
    id_column = roster.id_column
    is_translated = roster.platform is Platform.MOODLE and "identifier" not in keys
    for number, row in enumerate(roster.rows):
        cells = dict(reversed(list(zip(keys, map(str.strip, row), strict=False))))
        written_id = "" if id_column is None else row[id_column].strip()
        name = row[1].strip() if is_translated else _name(cells) or written_id
        if key(name) in ("", "name", POINTS_POSSIBLE):  # or Canvas's row of posting policies
            continue
        person = Person(name, _id(roster, written_id, name))
        if roster.platform:
            person.other_names = [written_id, *(cells.get(other, "") for other in _OTHER_NAMES)]
            if not any(person.other_names):  # such as a row of totals
                continue
        if roster.platform is Platform.MOODLE:
            person.group, person.status = cells.get("group", ""), cells.get("status", "")
        if roster.platform is Platform.CANVAS and not cells.get("sis user id"):
            has_made_up_login = re.fullmatch(r"[0-9a-f]{40}", cells.get("sis login id", ""))
            is_called_so = letters(name) in ("studenttest", "teststudent")
            person.is_test_student = is_called_so or bool(has_made_up_login)
        yield number, person


def _name(cells: dict[str, str]) -> str:
    def first_of(*headings: str) -> str:
        return next(filter(None, map(cells.get, headings)), "")

    both = f"{first_of(*_FIRST_NAME)} {first_of(*_LAST_NAME)}".strip()
    return first_of(*_WHOLE_NAME) or both


def _id(roster: Roster, written: str, name: str) -> str | None:
    if not written or roster.platform not in _ID:
        return written or None
    number = _ID[roster.platform].fullmatch(written)
    if number is None:
        raise WrongCall(
            f"{roster.path} gives {name!r} the id {written!r}, which is not one of "
            f"{roster.platform}'s: export the file again, and do not save it from a spreadsheet"
        )
    return number[1]
