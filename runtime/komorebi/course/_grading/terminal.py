"""Grades as they are shown in a terminal."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from komorebi.course._checking.catalogue import lessons, problems
from komorebi.course._checking.check import Status
from komorebi.course._checking.exercise import Exercise
from komorebi.course._grading.grade import Grade, GradedSubmission
from komorebi.course._grading.ranking import ranking
from komorebi.course._handed_in.submission import Submission
from komorebi.course._text import one_line, printable, some_of, table


def outcome(grade: Grade) -> str:
    verdict = grade.verdict
    if verdict.cycles is None:
        return verdict.status.in_words
    return f"passed in {verdict.cycles:,} modelled cycles, {verdict.medal or 'no medal'}"


def learner_rows(graded: GradedSubmission) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("Exercise", "Title", "Status", "Points")]
    for grade in graded.grades:
        exercise, status = grade.exercise, outcome(grade)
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
    kinds = {"problems" if grade.is_problem else "exercises" for grade in graded.grades}
    what = " and ".join(sorted(kinds)) or "exercises"
    return f"{graded.passed} of {len(graded.grades)} {what} passed"


def learner_report(graded: GradedSubmission) -> str:
    """The reasons first, so that the table is what stays on the screen."""
    parts = [
        one_line(f"{grade.name} {grade.verdict.status.in_words} ")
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
        reasons = [f"{g.name}: {g.verdict.message}" for g in unchecked]
        notes += [one_line(f"{one.name}: {note}") for note in one.notes + reasons]
    complete = sum(one.passed == len(one.grades) for one in graded)
    closing = f"{complete} of {len(graded)} learners passed every exercise"
    parts = ["\n".join(notes), *_ranking_tables(graded), table(class_rows(graded)), closing]
    return "\n\n".join(filter(None, parts))


def _ranking_tables(graded: Sequence[GradedSubmission]) -> Iterator[str]:
    for id, ranked in ranking(graded).items():
        rows = [(str(one.place), one.name, f"{one.cycles:,}", one.medal or "") for one in ranked]
        heading = f"Problem {id}, {problems()[id].title}"
        if rows:
            yield f"{heading}:\n{table([('Place', 'Learner', 'Modelled cycles', 'Medal'), *rows])}"
        else:
            yield f"{heading}: no right answer"


def left_out(selected: Sequence[Exercise], graded_on: Sequence[Exercise]) -> str:
    if len(graded_on) == len(selected):
        return ""
    lacking = [one.id for one in selected if one not in graded_on]
    return (
        f"Left out, as the first edition's notebooks did not have them: {some_of(lacking, 5)}. "
        "With --edition 2 they count."
    )


def differing_copies(
    submissions: Sequence[Submission], selections: Sequence[Sequence[Exercise]]
) -> str:
    """Nothing, if all are graded on the same exercises."""
    names = defaultdict(list)
    for one, selected in zip(submissions, selections, strict=True):
        names[tuple(exercise.id for exercise in selected)].append(one.name)
    if len(names) == 1:
        return ""
    groups = "; ".join(f"{len(ids)} for {some_of(who, 5)}" for ids, who in names.items())
    return (
        f"The copies are of different editions, and so have different exercises: {groups}. "
        "Name the edition that you handed out, with --edition 1 or --edition 2."
    )


def progress_report(graded: GradedSubmission, bests: Mapping[str, int | None]) -> str:
    """`bests` has the cycles of each problem's personal best."""
    exercises = replace(graded, grades=[grade for grade in graded.grades if not grade.is_problem])
    rows = []
    for number, grades in groupby(exercises.grades, lambda grade: grade.exercise.lesson):
        marks = (f"{grade.verdict.status.mark} {grade.exercise.id}" for grade in grades)
        rows.append((lessons()[number].folder.name, "  ".join(marks)))
    legend = "   ".join(f"{status.mark} {status.in_words}" for status in Status)
    undone = [g.exercise for g in graded.grades if g.verdict.status is not Status.PASSED]
    following = f"Next: {undone[0].id}, {undone[0].title}." if undone else "That is all of them."
    parts = [one_line(f"Note: {note}") for note in graded.notes]
    parts += [table(rows), _bests_table(graded, bests), legend, f"{tally(exercises)}. {following}"]
    return "\n\n".join(filter(None, parts))


def _bests_table(graded: GradedSubmission, bests: Mapping[str, int | None]) -> str:
    rows = [("Problem", "Saved answer", "Best, in modelled cycles", "Medal", "Next mark")]
    for grade in graded.problems:
        problem, best = problems()[grade.exercise.id], bests[grade.exercise.id]
        saved = f"{grade.verdict.status.mark} {_cycles(grade.verdict.cycles)}"
        medal = best and problem.medal_for(best)
        missed = (f"{name} at {n:,}" for name, n in problem.marks.items() if not best or best > n)
        name = f"{problem.id} {problem.title}"
        rows.append((name, saved, _cycles(best), medal or "", next(missed, "")))
    return table(rows) if graded.problems else ""


def _cycles(cycles: int | None) -> str:
    return "" if cycles is None else f"{cycles:,}"
