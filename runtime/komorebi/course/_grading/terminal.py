"""Grades as they are shown in a terminal."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from komorebi.course._checking.catalogue import lessons
from komorebi.course._checking.check import Status
from komorebi.course._grading.grade import Grade, GradedSubmission
from komorebi.course._text import one_line, printable, table


def learner_rows(graded: GradedSubmission) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("Exercise", "Title", "Status", "Points")]
    for grade in graded.grades:
        exercise, status = grade.exercise, grade.verdict.status.in_words
        rows.append((exercise.id, exercise.title, status, f"{grade.points:g}/{exercise.points:g}"))
    return rows


def class_rows(graded: Sequence[GradedSubmission]) -> list[tuple[str, ...]]:
    rows = [("Learner", *(status.in_words.capitalize() for status in Status), "Points")]
    for one in graded:
        statuses = [grade.verdict.status for grade in one.grades]
        counts = (str(statuses.count(status)) for status in Status)
        rows.append((one.name, *counts, f"{one.points:g}/{one.max_points:g}"))
    if any(one.submission.late for one in graded):
        flags = ["Late", *("late" if one.submission.late else "" for one in graded)]
        return [(*row, flag) for row, flag in zip(rows, flags, strict=True)]
    return rows


def tally(graded: GradedSubmission) -> str:
    return f"{graded.passed} of {len(graded.grades)} exercises passed"


def learner_report(graded: GradedSubmission) -> str:
    """The reasons first, so that the table is what stays on the screen."""
    parts = [
        one_line(f"Exercise {grade.exercise.id} {grade.verdict.status.in_words} ")
        + one_line(f"(cell {grade.answer.cell} of {grade.answer.file}):")
        + f"\n{_indented(grade)}"
        for grade in graded.grades
        if grade.answer and grade.verdict.status in (Status.FAILED, Status.ERROR)
    ]
    parts += [one_line(f"Note: {note}") for note in graded.notes]
    parts += [table(learner_rows(graded)), one_line(f"{graded.name}: {tally(graded)}")]
    return "\n\n".join(parts)


def _indented(grade: Grade) -> str:
    """GitHub's runner obeys a line that starts with `::`, even behind spaces."""
    return textwrap.indent(printable(grade.verdict.message), "  | ", lambda _: True)


def class_report(graded: Sequence[GradedSubmission], unread: Sequence[str]) -> str:
    notes = [
        one_line(f"Not read, since it is no learner's notebook or zip: {name}") for name in unread
    ]
    for one in graded:
        unchecked = [g for g in one.grades if g.answer and g.verdict.status is Status.ERROR]
        reasons = [f"Exercise {g.exercise.id}: {g.verdict.message}" for g in unchecked]
        notes += [one_line(f"{one.name}: {note}") for note in one.notes + reasons]
    complete = sum(one.passed == len(one.grades) for one in graded)
    closing = f"{complete} of {len(graded)} learners passed every exercise"
    return "\n\n".join(filter(None, ["\n".join(notes), table(class_rows(graded)), closing]))


def progress_report(graded: GradedSubmission) -> str:
    rows = []
    for number, grades in groupby(graded.grades, lambda grade: grade.exercise.lesson):
        marks = (f"{grade.verdict.status.mark} {grade.exercise.id}" for grade in grades)
        rows.append((lessons()[number].folder.name, "  ".join(marks)))
    legend = "   ".join(f"{status.mark} {status.in_words}" for status in Status)
    undone = [g.exercise for g in graded.grades if g.verdict.status is not Status.PASSED]
    following = f"Next: {undone[0].id}, {undone[0].title}." if undone else "That is all of them."
    notes = [one_line(f"Note: {note}") for note in graded.notes]
    return "\n\n".join([*notes, table(rows), legend, f"{tally(graded)}. {following}"])
