"""What each learner is graded on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from komorebi.course._checking.catalogue import (
    EXERCISE_SELECTION,
    exercises,
    pages,
    problems,
    select_exercises,
    select_lessons,
    select_problem,
)
from komorebi.course._checking.exercise import ID, Exercise
from komorebi.course._checking.problem import Problem
from komorebi.course._errors import WrongCall
from komorebi.course._handed_in.editions import FIRST, later_exercises, never_given
from komorebi.course._handed_in.submission import Submission


@dataclass(frozen=True)
class Selection:
    """`named` has the ids that were asked for one by one, which count whatever a copy had."""

    exercises: list[Exercise]
    private: Path | None = None
    named: frozenset[str] = frozenset()

    def for_each(self, submissions: Sequence[Submission]) -> list[list[Exercise]]:
        doubtful = {one.id for one in later_exercises(self.exercises)} - self.named
        if not doubtful:
            return [self.exercises] * len(submissions)
        return [
            [one for one in self.exercises if one.id not in lacking & doubtful]
            for lacking in never_given(submissions, exercises(self.private).values())
        ]

    def of_edition(self, edition: int) -> "Selection":
        """The same for everybody."""
        later = later_exercises(self.exercises) if edition == FIRST else []
        kept = [one for one in self.exercises if one not in later or one.id in self.named]
        return Selection(kept, self.private, frozenset(one.id for one in kept))

    def own_to(self, path: Path, submission: Submission) -> "Selection":
        """What a single notebook, or a single lesson's or problem's folder, is about."""
        if path.is_dir() or path.suffix.lower() == ".zip":
            ids = {page.id for page in pages() if submission.name in page.path.split("/")[:-1]}
        else:
            ids = {id.partition(".")[0].lstrip("0") for id in submission.answers}
        own = [one for one in self.exercises if one.id.partition(".")[0] in ids]
        return replace(self, exercises=own or self.exercises)


def select(text: str | None, private: Path | None, with_problems: bool) -> Selection:
    """`text` is that of `--lessons`. A problem comes with the lesson that it follows."""
    known = exercises(private)
    scored: dict[str, Problem] = problems() if with_problems else {}
    if text is None:
        return Selection([*known.values(), *scored.values()], private)
    named: set[str] = set()
    ids: set[str] = set()
    for part in map(str.strip, text.split(",")):
        if problem := select_problem(part):
            if not with_problems:
                raise WrongCall(f"{problem.id} is a problem: add --problems")
            named.add(problem.id)
        elif ID.fullmatch(part):
            named |= {one.id for one in select_exercises(part, known)}
        else:
            numbers = select_lessons(part, (e.lesson for e in known.values()), EXERCISE_SELECTION)
            ids |= {id for id, one in (known | scored).items() if one.lesson in numbers}
    chosen = [one for id, one in (known | scored).items() if id in ids or id in named]
    return Selection(chosen, private, frozenset(named))
