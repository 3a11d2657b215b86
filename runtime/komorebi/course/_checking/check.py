"""Judging one answer. The notebook and `kmr grade` both come through `check_answer`."""

import enum
import re
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from komorebi._base.cpp_text import without_comments
from komorebi._errors import CompilerFailed, WaitTimeout
from komorebi.course._checking.advice import for_an_answer
from komorebi.course._checking.confine import FORBIDDEN_WORDS, PRELUDE_NAME, Refused, confine
from komorebi.course._checking.exercise import Exercise, is_cta, is_python, supplied
from komorebi.course._checking.trial import Mismatch, judge
from komorebi.course._checking.wrong_tensor import WrongTensor
from komorebi.course._errors import MachineGaveOut

if TYPE_CHECKING:
    from collections.abc import Sequence

    from komorebi import Finding, cta

MAX_ANSWER_CHARACTERS = 65_536
TRIALS = 3
LARGEST_SEED = 2**64 - 1
_HOST_TOO_SLOW = (
    "The answer had modelled time left when the host's ran out. Look for an endless loop, or try "
    "again when the machine is idle."
)

# A string is matched first, and kept, so that nothing in it is taken for a comment.
_STRING = r"""("[^"\n]*"|'[^'\n]*')"""
_PYTHON_COMMENT = re.compile(rf"{_STRING}|#[^\n]*")


class Status(enum.StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_ATTEMPTED = "not_attempted"
    ERROR = "error"

    @property
    def in_words(self) -> str:
        return "could not be checked" if self is Status.ERROR else self.replace("_", " ")

    @property
    def mark(self) -> str:
        return {"passed": "✓", "failed": "✗", "not_attempted": "○", "error": "?"}[self]


@dataclass(frozen=True)
class Verdict:
    status: Status
    message: str = ""
    mismatch: Mismatch | None = field(default=None, compare=False)
    launch: "cta.Launch | None" = field(default=None, compare=False)
    """A CTA answer's launch, if its coverage shows the mistake."""
    findings: "Sequence[Finding]" = field(default=(), compare=False)
    """Those that the message quotes."""
    view: str = field(default="", compare=False)
    """The view of either as HTML, where the grader was asked for it."""
    note: str = ""
    """What a marker should know of how it was checked. It goes into the reports' notes."""


def bare_code(exercise: Exercise, source: str) -> str:
    """`source` without its comments and layout."""
    if is_python(exercise):
        lines = _PYTHON_COMMENT.sub(r"\1", source).splitlines()
        return "\n".join(line.rstrip() for line in lines if line.strip())
    # A CTA kernel has no literals, and does not continue a line that ends in a backslash.
    code = re.sub(r"//.*", "", source) if is_cta(exercise) else without_comments(source)
    return "".join(code.split())


def is_attempted(exercise: Exercise, answer: str) -> bool:
    starter = exercise.starter.read_text("utf-8")
    return bare_code(exercise, answer) not in ("", bare_code(exercise, starter))


def trial_seeds(seed: int | None) -> list[int]:
    """Hashed, so that a marker's seed shares no trial with its neighbours, or with a notebook."""
    if seed is None:
        return list(range(1, TRIALS + 1))
    return list(map(int, np.random.SeedSequence(seed).generate_state(TRIALS, np.uint64)))


def check_answer(
    exercise: Exercise, answer: str, first_line: int = 2, seed: int | None = None
) -> Verdict:
    """Judge the text of an answer cell, which starts on the cell's line `first_line`."""
    if len(answer) + first_line > MAX_ANSWER_CHARACTERS:
        limit = f"{MAX_ANSWER_CHARACTERS:,}"
        return Verdict(Status.ERROR, f"The cell is longer than the limit of {limit} characters.")
    if not is_attempted(exercise, answer):
        return Verdict(Status.NOT_ATTEMPTED)
    return run_check(exercise, answer, first_line, seed)


def run_check(exercise: Exercise, answer: str, first_line: int, seed: int | None) -> Verdict:
    """Of any text, even the starter."""
    remarks: list[Finding] = []
    try:
        with tempfile.TemporaryDirectory(prefix="komorebi-answer-") as folder:
            file = Path(folder, exercise.file_name)
            _write_sources(file, exercise, answer, first_line)
            for trial_seed in trial_seeds(seed):
                if failure := judge(exercise.check, file, trial_seed, remarks):
                    message, findings = for_an_answer(failure.message, failure.findings)
                    message = _without_hidden_lines(message, exercise)
                    _require_disk_room(Path(folder))
                    if "poisoned identifier" in message:
                        message += f"\nAn answer cannot use {', '.join(FORBIDDEN_WORDS)}."
                    if failure.mismatch and isinstance(failure.mismatch[0], WrongTensor):
                        failure.mismatch[0].hidden = exercise.hidden
                    return Verdict(
                        Status.FAILED, message, failure.mismatch, failure.launch, findings
                    )
    except Refused as refusal:
        return Verdict(Status.FAILED, str(refusal))
    except (CompilerFailed, MachineGaveOut, WaitTimeout) as failure:
        what = "compiler" if isinstance(failure, CompilerFailed) else "machine"
        note = f"Exercise {exercise.id} was not checked, as the {what} gave out: grade it again."
        # A wait's own message says to pass a longer timeout, which only the check could do.
        message = _HOST_TOO_SLOW if isinstance(failure, WaitTimeout) else str(failure)
        return Verdict(Status.ERROR, message, note=note)
    except Exception as error:  # a broken check or machine is not the learner's mistake
        return Verdict(Status.ERROR, f"The check stopped with {type(error).__name__}: {error}")
    remarks = list({(one.rule, one.where): one for one in remarks}.values())
    message = f"Right on {TRIALS} sets of random inputs."
    message += " It would need a change to build for a real card." * bool(remarks)
    message = _without_hidden_lines("\n\n".join([message, *map(str, remarks)]), exercise)
    return Verdict(Status.PASSED, message, findings=remarks)


def _without_hidden_lines(report: str, exercise: Exercise) -> str:
    """A report quotes the line under each place that it names, and marks a column under that."""
    for name in exercise.hidden:
        place = rf"^(.*(?<![\w.-]){re.escape(name)}:\d.*)(?:\n *\d* \| .*)+"
        report = re.sub(place, r"\1", report, flags=re.MULTILINE)
    return report


def _require_disk_room(folder: Path) -> None:
    """On a full disk the compiler fails whatever it is given, which must not cost a mark."""
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(bytes(2**20))


def _write_sources(file: Path, exercise: Exercise, answer: str, first_line: int) -> None:
    if is_python(exercise) or is_cta(exercise):
        file.write_text("\n" * (first_line - 1) + answer, "utf-8", "replace")
        return
    confined = confine(answer, file.name, first_line)
    for name, source in supplied(exercise).items():
        shutil.copyfile(source, file.with_name(name))
    file.with_name(PRELUDE_NAME).write_text(confined.prelude, "utf-8")
    file.write_text(confined.source, "utf-8", "replace")
