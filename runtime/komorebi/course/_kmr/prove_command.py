"""`kmr prove`: trying an instructor's exercises before learners do."""

import os
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from komorebi.course._checking.catalogue import (
    EXERCISE_SELECTION,
    private_exercises,
    select_exercises,
)
from komorebi.course._checking.check import Status, Verdict
from komorebi.course._checking.exercise import Exercise, solution_of, starter_of
from komorebi.course._errors import WrongCall
from komorebi.course._grading.jobs import GradingSettings, Job, run_jobs
from komorebi.course._kmr.grade_command import seed_argument
from komorebi.course._text import one_line, printable, table

_FIRST_LINE = 2  # as in a cell


class _Claim(NamedTuple):
    name: str
    job: Job
    status: Status
    says: str = ""

    def flaw(self, verdict: Verdict) -> str | None:
        if verdict.status is not self.status:
            return f"should have {self.status.in_words}, but: {verdict.status.in_words}"
        return None if self.says in verdict.message else f"failed, but not with {self.says!r}"


def add_arguments(prove: ArgumentParser) -> None:
    prove.epilog = "Exits 0 if all of that holds, 1 if not, and 2 for a wrong call."
    prove.add_argument("folder", type=Path, metavar="DIR", help="the folder of your exercises")
    prove.add_argument("--lessons", metavar="N", help=f"only these: {EXERCISE_SELECTION}")
    prove.add_argument("--seed", type=seed_argument, metavar="N", help="as for kmr grade")


def prove(call: Namespace) -> int:
    """Check your own exercises: that each solution passes, that each starter fails, and that each
    wrong answer fails with the words that it declares."""
    folder = Path(os.path.realpath(call.folder))
    own = private_exercises(folder)
    selected = [*own.values()] if call.lessons is None else select_exercises(call.lessons, own)
    claims = [claim for exercise in selected for claim in _claims(exercise)]
    jobs = list(dict.fromkeys(claim.job for claim in claims))
    verdicts = run_jobs(jobs, GradingSettings(folder, seed=call.seed))
    rows, reasons = [("Exercise", "Answer", "Result")], []
    for claim in claims:
        verdict = verdicts[claim.job]
        flaw = claim.flaw(verdict)
        rows.append(
            (claim.job.exercise, claim.name, flaw or f"{claim.status.in_words}, as it should")
        )
        if flaw:
            heading = one_line(f"Exercise {claim.job.exercise}, {claim.name}:")
            reasons.append(f"{heading}\n{textwrap.indent(printable(verdict.message), '  | ')}")
    closing = (
        f"{len(claims) - len(reasons)} of {len(claims)} answers got the verdict that they should"
    )
    print(*reasons, table(rows), closing, sep="\n\n")
    return 1 if reasons else 0


def _claims(exercise: Exercise) -> Iterator[_Claim]:
    id, solution = exercise.id, solution_of(exercise)
    yield _Claim("solution", Job(id, solution, _FIRST_LINE), Status.PASSED)
    starter = Job(id, starter_of(exercise), _FIRST_LINE, is_starter=True)
    yield _Claim("starter", starter, Status.FAILED)
    for wrong in exercise.wrong_answers:
        try:
            job = Job(id, wrong.source(solution), _FIRST_LINE)
        except ValueError as error:
            raise WrongCall(f"exercise {id}: {error}") from None
        yield _Claim(f"wrong answer {wrong.name!r}", job, Status.FAILED, wrong.says)
