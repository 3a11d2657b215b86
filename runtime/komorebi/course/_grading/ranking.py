"""A class's places in each problem."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from komorebi.course._grading.grade import GradedSubmission


class Ranked(NamedTuple):
    place: int
    name: str
    cycles: int
    medal: str | None


def give_places(graded: Sequence[GradedSubmission]) -> None:
    """Equal scores share a place, and the next place is then left empty."""
    scores: dict[str, list[int]] = defaultdict(list)
    for grade in (grade for one in graded for grade in one.grades):
        if grade.verdict.cycles is not None:
            scores[grade.exercise.id].append(grade.verdict.cycles)
    ordered = {id: sorted(all_cycles) for id, all_cycles in scores.items()}
    for one in graded:
        for at, grade in enumerate(one.grades):
            if (cycles := grade.verdict.cycles) is not None:
                place = bisect_left(ordered[grade.exercise.id], cycles) + 1
                one.grades[at] = replace(grade, place=place)


def ranking(graded: Sequence[GradedSubmission]) -> dict[str, list[Ranked]]:
    """By problem, the right answers from the fastest down."""
    rows: dict[str, list[Ranked]] = {}
    for one in graded:
        for grade in one.problems:
            ranked = rows.setdefault(grade.exercise.id, [])
            if grade.place and grade.verdict.cycles is not None:
                ranked.append(
                    Ranked(grade.place, one.name, grade.verdict.cycles, grade.verdict.medal)
                )
    return {id: sorted(ranked, key=lambda row: row[:2]) for id, ranked in rows.items()}
