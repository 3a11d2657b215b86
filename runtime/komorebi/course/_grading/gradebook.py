"""The roster with a column of marks, in the form that its platform imports."""

import csv
import io
import re
from collections.abc import Sequence

from komorebi.course._checking.check import Status
from komorebi.course._errors import WrongCall
from komorebi.course._grading.grade import GradedSubmission
from komorebi.course._handed_in.learners import NOTHING_HANDED_IN, Class
from komorebi.course._handed_in.roster import POINTS_POSSIBLE, Platform, Roster, key, letters
from komorebi.course._text import not_a_formula, one_line, some_of

_NEW_COLUMN = "Komorebi"
# "Week 1 (501)" and "Week 1 [Total Pts: 10 Score] |501"
_ASSIGNMENT = {
    Platform.CANVAS: re.compile(r"(?P<title>.*) \(\d+\)"),
    Platform.BLACKBOARD: re.compile(
        r"(?P<title>.*?)(?: \[[^][:]*: ?(?P<most>\d[\d.,]*)?[^][]*\])? ?\|\d+"
    ),
}
_DELIMITERS = {Platform.CANVAS: ",;", Platform.BLACKBOARD: ",\t", Platform.MOODLE: ",;\t"}
_EXCUSED = ("ex", "n/a", "exempt")
_NOTHING_TO_COMPUTE = re.compile(r"-|[-+]?\d[\d.,]*%?")
_PLAIN_USERNAME = re.compile(r"[-+@]?[\w.@-]+")


class Gradebook:
    """Made before the grading, which may take minutes, so that a wrong call ends at once."""

    def __init__(self, roster: Roster, class_: Class, title: str | None) -> None:
        _require_matches(roster, class_)
        self._roster = roster
        self._headings = [heading.strip() for heading in roster.headings]
        self._rows = [row.copy() for row in roster.rows]
        self._possible = next((r for r in self._rows if POINTS_POSSIBLE in map(key, r)), None)
        if self._possible and key(self._possible[0]) == POINTS_POSSIBLE:
            self._possible[0] = "    Points Possible"  # as Canvas writes it
        column = self._named(title) if title else self._likeliest(class_.assignment)
        self._is_new = column is None
        if column is None:
            if roster.platform is Platform.MOODLE:
                raise WrongCall(
                    f"{roster.path} has no column {title or 'Grade'!r}: name the one for grades "
                    "with --column"
                )
            default = (class_.assignment or _NEW_COLUMN) if roster.platform else "points"
            column = self._add(title or default)
        self._column = column
        self._written_most = self._maximum().strip()
        self._most = _number(self._written_most, roster)

    def _add(self, heading: str) -> int:
        column = len(self._headings)
        self._headings.append(heading)
        for row in self._rows:
            row.insert(column, "")
        return column

    def _assignments(self) -> dict[int, str]:
        """The titles of the platform's columns of marks."""
        pattern = _ASSIGNMENT.get(self._roster.platform) if self._roster.platform else None
        return {
            column: match["title"]
            for column, heading in enumerate(self._headings)
            if pattern and (match := pattern.fullmatch(heading))
            # Totals, which the platform works out.
            if "up to" not in heading.rpartition("[")[2]
            if not (self._possible and self._possible[column].startswith("("))
        }

    def _named(self, title: str) -> int | None:
        titles = self._assignments()
        found = [
            column
            for column, heading in enumerate(self._headings)
            if key(title) in (key(heading), key(titles.get(column, heading)))
        ]
        if len(found) > 1:
            both = " and ".join(repr(self._headings[column]) for column in found)
            raise WrongCall(f"{self._roster.path} has {both}: give --column the whole heading")
        if found and found[0] in self._roster.name_columns:
            raise WrongCall(f"--column {title!r} would overwrite who the learners are")
        return found[0] if found else None

    def _likeliest(self, assignment: str) -> int | None:
        """A column is never guessed if it holds another assignment's marks."""
        if self._roster.platform is Platform.MOODLE:
            return self._roster.column("grade")
        titles = self._assignments()
        if assignment:  # as a file's name spells it
            named = [column for column in titles if letters(titles[column]) == letters(assignment)]
            return named[0] if len(named) == 1 else None
        if len(titles) != 1:
            return None
        [column] = titles
        cells = (self._rows[row][column] for one in self._roster.people for row in one.rows)
        return column if all(key(cell) in ("", *_EXCUSED) for cell in cells) else None

    def _maximum(self) -> str:
        platform, column = self._roster.platform, self._column
        if platform is Platform.CANVAS and self._possible:
            return self._possible[column]
        if platform is Platform.BLACKBOARD:
            match = _ASSIGNMENT[platform].fullmatch(self._headings[column])
            return (match and match["most"]) or ""
        if platform is Platform.MOODLE:
            if self._roster.column("scale") is not None:
                raise WrongCall(f"{self._roster.path} takes a scale: set the assignment to points")
            # In a translated worksheet it is known by its place.
            beside = None if self._roster.column("identifier") is not None else column + 1
            place = self._roster.column("maximum grade") or beside
            return self._rows[0][place] if place and place < len(self._headings) else ""
        return ""

    def fill(self, graded: Sequence[GradedSubmission]) -> list[str]:
        """Enter the marks, and say what the instructor should know of them."""
        out_of = graded[0].max_points
        scale = self._most / out_of if self._most and out_of else 1
        if self._is_new and self._possible:
            self._possible[self._column] = f"{out_of:g}"
        notes = None if self._roster.platform else self._add("notes")
        entered = 0
        left_out: dict[str, list[str]] = {}
        for one in graded:
            person = one.submission.person
            rows = [self._rows[number] for number in person.rows] if person else []
            if reason := _reason_for_no_mark(one, [row[self._column] for row in rows]):
                left_out.setdefault(reason, []).append(one.name)
            entered += not reason
            for row in rows:
                if not reason:
                    row[self._column] = self._spelled(one.points * scale)
                if notes is not None:
                    row[notes] = one_line(" ".join(one.notes))
        column = f"the {'new ' * self._is_new}column {self._headings[self._column]!r}"
        scaled = f", scaled from {out_of:g} points to its {self._most:g}" if scale != 1 else ""
        said = [f"Marks entered in {column}{scaled}: {entered}."]
        if self._is_new and self._assignments():
            said.append("To fill one of the roster's own columns, name it with --column.")
        if late := [one.name for one in graded if one.submission.late]:
            said.append(f"Late, with nothing taken off: {some_of(late)}.")
        return said + [f"No mark, {why}: {some_of(names)}." for why, names in left_out.items()]

    def _spelled(self, mark: float) -> str:
        text = f"{mark:.2f}".rstrip("0").rstrip(".")
        return text.replace(".", ",") if re.search(r",\d+$", self._written_most) else text

    def as_bytes(self) -> bytes:
        roster, text = self._roster, io.StringIO()
        accepted = _DELIMITERS[roster.platform] if roster.platform else roster.delimiter
        delimiter = roster.delimiter if roster.delimiter in accepted else ","
        is_blackboard = roster.platform is Platform.BLACKBOARD
        table = csv.writer(
            text, delimiter=delimiter, quoting=csv.QUOTE_ALL if is_blackboard else csv.QUOTE_MINIMAL
        )
        id_column = roster.id_column
        for row in (self._headings, *self._rows):
            table.writerow(_as_text(cell, column == id_column) for column, cell in enumerate(row))
        if is_blackboard and delimiter == "\t" and roster.encoding.startswith("utf-16"):
            encoding = "utf-16"
        else:  # without the mark, Excel takes UTF-8 for the local code page
            encoding = "utf-8" if roster.encoding == "utf-8" else "utf-8-sig"
        return text.getvalue().encode(encoding, "replace")


def _require_matches(roster: Roster, class_: Class) -> None:
    """Otherwise the gradebook would give a wrong mark and look right."""
    handed_in = [one for one in class_.submissions if NOTHING_HANDED_IN not in one.notes]
    if not any(one.person for one in handed_in):
        raise WrongCall(
            f"nobody who handed in work is on {roster.path}, so every mark would be 0: "
            "export the roster from the same course and assignment"
        )
    for person in roster.people:
        if not person.id and len({tuple(roster.rows[number]) for number in person.rows}) > 1:
            raise WrongCall(f"{roster.path} lists {person.name!r} twice: give each their own name")


def _reason_for_no_mark(one: GradedSubmission, cells: list[str]) -> str:
    person, is_absent = one.submission.person, NOTHING_HANDED_IN in one.notes
    if person is None:
        return "since they match no row of the roster"
    if any(key(cell) in _EXCUSED for cell in cells):
        return "since the roster excuses them"
    if any(grade.verdict.status is Status.ERROR for grade in one.grades):
        return "since some of their work could not be checked"
    if one.submission.may_hide_answers and one.points < one.max_points:
        return "since a file that could not be opened may hold better answers"
    if is_absent and (person.has_submitted or any(map(str.strip, cells))):
        return "since the download has nothing of theirs, but the roster has a mark or a submission"
    return ""


def _number(text: str, roster: Roster) -> float:
    """A column's maximum, or 0 if it has none. The last separator is the decimal one."""
    if not text:
        return 0
    match = re.fullmatch(r"(\d[\d., \xa0]*?)(?:[.,](\d+))?", text)
    if match is None or re.fullmatch(r"\d+,\d{3}", text):
        raise WrongCall(f"{roster.path} gives {text!r} as the top mark: write it like 1000.00")
    return float(f"{re.sub(r'[^0-9]', '', match[1])}.{match[2] or 0}")


def _as_text(cell: str, is_id: bool) -> str:
    """The platform must still find its learner, and read its numbers and Moodle's "-"."""
    is_harmless = _NOTHING_TO_COMPUTE.fullmatch(cell) or (is_id and _PLAIN_USERNAME.fullmatch(cell))
    return cell if is_harmless else not_a_formula(cell)
