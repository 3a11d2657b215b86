"""Grade reports: a table for the terminal, and JSON."""

import json
import textwrap
from collections.abc import Sequence

from komorebi.course._catalogue import course_version
from komorebi.course._check import Status
from komorebi.course._grade import Grade, GradedSubmission

JSON_FORMAT = 1


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def terminal_report(graded: GradedSubmission) -> str:
    """The reasons first, so that the table is what stays on the screen."""
    parts = [
        f"Exercise {grade.exercise.id} {grade.verdict.status.in_words} "
        f"(cell {grade.answer.cell} of {grade.answer.file}):\n"
        + textwrap.indent(grade.verdict.message, "    ")
        for grade in graded.grades
        if grade.answer and grade.verdict.status in (Status.FAILED, Status.ERROR)
    ]
    parts += [f"Note: {note}" for note in graded.notes]
    rows = [(g.exercise.id, g.exercise.title, g.verdict.status.in_words) for g in graded.grades]
    parts.append(table([("Exercise", "Title", "Status"), *rows]))
    parts.append(f"{graded.name}: {graded.passed} of {len(graded.grades)} exercises passed")
    # A learner's text must not be able to steer the terminal.
    text = "\n\n".join(parts)
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def json_report(submissions: Sequence[GradedSubmission]) -> str:
    report = {
        "format": JSON_FORMAT,
        "course_version": course_version(),
        "submissions": [
            {"name": one.name, "exercises": list(map(_as_json, one.grades)), "notes": one.notes}
            for one in submissions
        ],
    }
    return json.dumps(report, indent=2) + "\n"


def _as_json(grade: Grade) -> dict[str, object]:
    return {
        "id": grade.exercise.id,
        "title": grade.exercise.title,
        "status": grade.verdict.status,
        "message": grade.verdict.message,
        "file": grade.answer.file if grade.answer else None,
        "cell": grade.answer.cell if grade.answer else None,
    }
