"""Finding the answers that several learners share."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from komorebi.course._checking.answer_files import as_cell
from komorebi.course._checking.catalogue import exercises, problems
from komorebi.course._checking.check import Status, bare_code
from komorebi.course._checking.exercise import solution_of
from komorebi.course._checking.problem import MEDALS
from komorebi.course._grading.grade import GradedSubmission

_MOST_NAMES = 5


def _references() -> dict[tuple[str, str], str]:
    return {
        (id, bare_code(problem, as_cell(reference.files, problem.file_name))): medal
        for id, problem in problems().items()
        for medal, reference in zip(MEDALS, problem.references, strict=True)
    }


def note_identical_answers(graded: Sequence[GradedSubmission]) -> None:
    """Comments and layout do not count, and neither does the course's own solution.

    A problem's solutions are noted as ours, since they would take a place in the ranking.
    """
    ours = _references()
    shared: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, one in enumerate(graded):
        for grade in one.grades:
            if grade.answer and grade.verdict.status is not Status.NOT_ATTEMPTED:
                code = bare_code(grade.exercise, grade.answer.source)
                if medal := ours.get((grade.exercise.id, code)):
                    one.likenesses.append(
                        f"The answer to {grade.exercise.id} is the course's own {medal} solution."
                    )
                else:
                    shared[grade.exercise.id, code].append(number)
    for exercise in exercises().values():
        shared.pop((exercise.id, bare_code(exercise, solution_of(exercise))), None)

    ids_by_learners: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for (id, _), numbers in shared.items():
        if len({graded[number].submission.team or number for number in numbers}) > 1:
            ids_by_learners[tuple(numbers)].append(id)
    for learners, ids in ids_by_learners.items():
        what = f"answer to {ids[0]} is" if len(ids) == 1 else f"answers to {', '.join(ids)} are"
        unnamed = len(learners) - 1 - _MOST_NAMES
        rest = f" and {unnamed:,} more" if unnamed > 0 else ""
        for number in learners:
            others = islice((graded[n].name for n in learners if n != number), _MOST_NAMES)
            note = f"The {what} identical to what {'; '.join(others)}{rest} handed in."
            graded[number].likenesses.append(note)
