"""Judging one answer. The notebook and `kmr grade` both come through `check_answer`."""

import enum
import re
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi.course._confine import FORBIDDEN_WORDS, PRELUDE_NAME, Refused, confine
from komorebi.course._exercise import Exercise, Trial, WrongResult

MAX_ANSWER_CHARACTERS = 65_536
SEEDS = (1, 2, 3)

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)


class Status(enum.StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not_attempted"
    ERROR = "error"

    @property
    def in_words(self) -> str:
        return "could not be checked" if self is Status.ERROR else self.replace("_", " ")


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str = ""


def is_attempted(exercise: Exercise, answer: str) -> bool:
    """Whether it differs from the starter, and from nothing, by more than comments and layout."""
    return _code_of(answer) not in ("", _code_of(exercise.starter.read_text("utf-8")))


def _code_of(source: str) -> str:
    return "".join(_COMMENT.sub("", source).split())


def check_answer(exercise: Exercise, answer: str, first_line: int = 2) -> Verdict:
    """Judge the text of an answer cell, which starts on the cell's line `first_line`."""
    if len(answer) + first_line > MAX_ANSWER_CHARACTERS:
        limit = f"{MAX_ANSWER_CHARACTERS:,}"
        return Verdict(Status.ERROR, f"The cell is longer than the limit of {limit} characters.")
    if not is_attempted(exercise, answer):
        return Verdict(Status.NOT_ATTEMPTED)
    try:
        with tempfile.TemporaryDirectory(prefix="komorebi-answer-") as folder:
            _write_sources(Path(folder), exercise, answer, first_line)
            failures = (_failure(exercise, Path(folder), seed) for seed in SEEDS)
            failure = next(filter(None, failures), None)
    except Refused as refusal:
        failure = str(refusal)
    except Exception as error:  # a broken check or machine is not the learner's mistake
        return Verdict(Status.ERROR, f"The check stopped with {type(error).__name__}: {error}")
    if failure:
        return Verdict(Status.FAILED, failure)
    return Verdict(Status.PASSED, f"Right on {len(SEEDS)} sets of random inputs and timings.")


def _write_sources(folder: Path, exercise: Exercise, answer: str, first_line: int) -> None:
    confined = confine(answer, exercise.file_name, first_line)
    for given in exercise.given:
        shutil.copyfile(given, folder / given.name)
    (folder / PRELUDE_NAME).write_text(confined.prelude, "utf-8")
    (folder / exercise.file_name).write_text(confined.source, "utf-8", "replace")


def _failure(exercise: Exercise, folder: Path, seed: int) -> str | None:
    """What the answer got wrong in one trial, if anything."""
    with km.Session() as session:
        trial = Trial(session, seed, folder, np.random.default_rng(seed))
        try:
            exercise.check(trial)
        except (WrongResult, km.ProgramError, km.KernelFailed) as error:
            report = str(error)
            if "poisoned identifier" in report:
                report += f"\nAn answer cannot use {', '.join(FORBIDDEN_WORDS)}."
            return f"The check asked for {trial.doing}.\n\n{report}" if trial.doing else report
    if trial.warnings:
        reports = "\n\n".join(map(str, trial.warnings))
        return f"The numbers are right, but the card has a warning.\n\n{reports}"
    return None
