"""Grading one learner's submission."""

import re
from dataclasses import dataclass

from komorebi.course._catalogue import lessons
from komorebi.course._check import Status, Verdict, check_answer, is_attempted
from komorebi.course._exercise import Exercise
from komorebi.course._submission import Answer, Submission

_RANGE = re.compile(r"\s*([0-9]{1,3})\s*(?:-\s*([0-9]{1,3})\s*)?")


@dataclass(frozen=True)
class Grade:
    exercise: Exercise
    verdict: Verdict
    answer: Answer | None = None


@dataclass(frozen=True)
class GradedSubmission:
    name: str
    grades: list[Grade]
    notes: list[str]

    @property
    def passed(self) -> int:
        return sum(grade.verdict.status is Status.PASSED for grade in self.grades)


def parse_lessons(text: str) -> set[int]:
    """The course's lessons that `16`, `15-23` or `16,20` selects."""
    selected: set[int] = set()
    for part in text.split(","):
        match = _RANGE.fullmatch(part)
        if match is None:
            raise ValueError(f"{text!r} does not select lessons: write 16, 15-23 or 16,20")
        first, last = int(match[1]), int(match[2] or match[1])
        found = {number for number in lessons() if first <= number <= last}
        if not found:
            known = ", ".join(map(str, lessons()))
            raise ValueError(f"{part.strip()} selects no lesson: the course has {known}")
        selected |= found
    return selected


def lessons_in(submission: Submission) -> set[int]:
    return {int(exercise_id.partition(".")[0]) for exercise_id in submission.answers}


def grade(submission: Submission, selected: set[int]) -> GradedSubmission:
    notes = submission.unreadable + submission.notes
    grades = []
    for number in sorted(selected):
        for exercise in lessons()[number].exercises:
            cells = submission.answers.get(exercise.id, [])
            attempts = [cell for cell in cells if is_attempted(exercise, cell.source)]
            if len({attempt.source for attempt in attempts}) > 1:
                notes.append(
                    f"Exercise {exercise.id} has {len(attempts)} answers. The last counts: "
                    f"cell {attempts[-1].cell} of {attempts[-1].file}."
                )
            grades.append(_grade_last(exercise, attempts or cells, submission.unreadable))
    return GradedSubmission(submission.name, grades, notes)


def _grade_last(exercise: Exercise, cells: list[Answer], unreadable: list[str]) -> Grade:
    if cells:
        last = cells[-1]
        return Grade(exercise, check_answer(exercise, last.source, last.first_line), last)
    if unreadable:  # the answer may be in there
        return Grade(exercise, Verdict(Status.ERROR, "\n".join(unreadable)))
    return Grade(exercise, Verdict(Status.NOT_ATTEMPTED, "No cell answers it."))
