"""Reading a class's roster, to find who handed in nothing."""

import csv
import io
import json
import unicodedata
from pathlib import Path

from komorebi.course._errors import WrongCall
from komorebi.course._grading.submission import Submission

NOTHING_HANDED_IN = "Handed in nothing."


def with_absentees(submissions: list[Submission], roster: Path) -> list[Submission]:
    """The submissions, and an empty one for each name on the roster that has none."""
    names = {_key(name): name for name in _read_names(roster)}
    for submission in submissions:
        if _key(submission.name) not in names:
            submission.notes.append("Not on the roster.")
    present = {_key(submission.name) for submission in submissions}
    absent = [name for key, name in names.items() if key not in present]
    return submissions + [Submission(name, notes=[NOTHING_HANDED_IN]) for name in absent]


def _key(name: str) -> str:
    """macOS stores an accent apart from its letter, and people are careless with capitals."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _read_names(roster: Path) -> list[str]:
    data = roster.read_bytes()
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")  # what Excel saves on Western Windows
    if "\0" in text:
        raise WrongCall(f"{roster} is not text: save the roster as CSV")
    is_table = roster.suffix.lower() in (".csv", ".tsv")
    lines = _name_column(text, roster) if is_table else text.splitlines()
    names = [line.strip() for line in lines if line.strip()]
    if not names:
        raise WrongCall(f"{roster} lists nobody")
    return names


def _name_column(text: str, roster: Path) -> list[str]:
    try:
        tables = [
            list(csv.reader(io.StringIO(text, newline=None), delimiter=mark, skipinitialspace=True))
            for mark in ",;\t|"
        ]
    except csv.Error as error:
        raise WrongCall(f"{roster} cannot be read as CSV: {error}") from error
    for rows in tables:
        for number, row in enumerate(rows):
            if "name" in (headings := list(map(_key, row))):
                column = headings.index("name")
                names = (row[column] for row in rows[number + 1 :] if len(row) > column)
                return [name for name in names if _key(name) != "name"]
    if any(len(row) > 1 for rows in tables for row in rows):
        raise WrongCall(
            f"{roster} has several columns: head the one with the folders' names `name`"
        )
    return [row[0] for row in tables[0] if row]
