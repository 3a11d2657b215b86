"""Grading submissions: which cell counts for each exercise, and what it earns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from komorebi.course._checking.catalogue import exercises, problems
from komorebi.course._checking.check import Status, Verdict, is_attempted
from komorebi.course._checking.exercise import Exercise
from komorebi.course._checking.problem import Problem
from komorebi.course._grading.jobs import GradingSettings, Job, run_jobs
from komorebi.course._handed_in.submission import Answer, Submission
from komorebi.course._text import some_of

_PRIVATE = "Exercise {} is an instructor's own, and is checked only with their --exercises."


@dataclass(frozen=True)
class Grade:
    exercise: Exercise
    verdict: Verdict
    answer: Answer | None
    place: int | None = None
    """In a class's ranking for a problem."""

    @property
    def is_problem(self) -> bool:
        return isinstance(self.exercise, Problem)

    @property
    def name(self) -> str:
        return f"{'Problem' if self.is_problem else 'Exercise'} {self.exercise.id}"

    @property
    def points(self) -> float:
        return self.exercise.points if self.verdict.status is Status.PASSED else 0


@dataclass(frozen=True)
class GradedSubmission:
    submission: Submission
    grades: list[Grade]
    own_notes: list[str]
    seed: int | None = None
    likenesses: list[str] = field(default_factory=list)
    """Notes that name other learners, and so are only for the instructor."""

    @property
    def name(self) -> str:
        return self.submission.name

    @property
    def notes(self) -> list[str]:
        return self.own_notes + self.likenesses

    @property
    def problems(self) -> list[Grade]:
        return [grade for grade in self.grades if grade.is_problem]

    @property
    def passed(self) -> int:
        return sum(grade.verdict.status is Status.PASSED for grade in self.grades)

    @property
    def points(self) -> float:
        return sum(grade.points for grade in self.grades)

    @property
    def max_points(self) -> float:
        return sum(grade.exercise.points for grade in self.grades)


def grade(
    submissions: Sequence[Submission],
    selections: Sequence[Sequence[Exercise]],
    settings: GradingSettings,
) -> list[GradedSubmission]:
    """Each submission on its own selection."""
    known = exercises(settings.private) | problems()
    attempts = [
        {exercise.id: _attempts(one, exercise) for exercise in selected}
        for one, selected in zip(submissions, selections, strict=True)
    ]
    last = [(id, cells[-1]) for by_id in attempts for id, cells in by_id.items() if cells]
    jobs = [_job(id, answer) for id, answer in last if _has_check(answer, settings)]
    verdicts = run_jobs(list(dict.fromkeys(jobs)), settings)

    graded = []
    for submission, selected, by_id in zip(submissions, selections, attempts, strict=True):
        notes = submission.unreadable + submission.notes
        if submission.unread:
            notes.append(f"Not read: {some_of(submission.unread)}.")
        notes += [
            f"Cell {cells[-1].cell} of {cells[-1].file} was not read: there is no exercise {id}."
            if _has_check(cells[-1], settings)
            else _PRIVATE.format(id)
            for id, cells in submission.answers.items()
            if id not in known
        ]
        grades = []
        for exercise in selected:
            cells = by_id[exercise.id]
            if not cells:
                grades.append(_without_attempt(submission, exercise))
                continue
            verdict = Verdict(Status.ERROR, _PRIVATE.format(exercise.id))
            if _has_check(cells[-1], settings):
                verdict = verdicts[_job(exercise.id, cells[-1])]
            grades.append(Grade(exercise, verdict, cells[-1]))
            if len({cell.source for cell in cells}) > 1:
                notes.append(
                    f"{grades[-1].name} has {len(cells)} answers. The last counts: "
                    f"cell {cells[-1].cell} of {cells[-1].file}."
                )
        notes += dict.fromkeys(one.verdict.note for one in grades if one.verdict.note)
        graded.append(GradedSubmission(submission, grades, notes, settings.seed))
    return graded


def _has_check(answer: Answer, settings: GradingSettings) -> bool:
    """The course's check would misjudge an instructor's exercise of the same id."""
    return settings.private is not None or not answer.is_private


def _attempts(submission: Submission, exercise: Exercise) -> list[Answer]:
    cells = submission.answers.get(exercise.id, [])
    return [cell for cell in cells if is_attempted(exercise, cell.source)]


def _job(exercise_id: str, answer: Answer) -> Job:
    return Job(exercise_id, answer.source.rstrip(), answer.first_line)


def _without_attempt(submission: Submission, exercise: Exercise) -> Grade:
    if cells := submission.answers.get(exercise.id):
        return Grade(exercise, Verdict(Status.NOT_ATTEMPTED), cells[-1])
    if submission.unreadable:  # the answer may be in there
        return Grade(exercise, Verdict(Status.ERROR, "\n".join(submission.unreadable)), None)
    return Grade(exercise, Verdict(Status.NOT_ATTEMPTED, "No cell answers it."), None)
