"""Judging one answer. The notebook and `kmr grade` both come through `check_answer`."""

import enum
import re
import shutil
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from komorebi._base.cpp_text import without_comments
from komorebi._errors import CompilerFailed, WaitTimeout
from komorebi.course._checking.advice import for_an_answer
from komorebi.course._checking.answer_files import AnswerFile, is_header, require_names, split
from komorebi.course._checking.confine import FORBIDDEN_WORDS, Refused, confine, with_preludes
from komorebi.course._checking.exercise import (
    Exercise,
    has_several_files,
    is_python,
    starter_of,
    supplied,
)
from komorebi.course._checking.problem import Problem, score_of
from komorebi.course._checking.released import was_a_starter
from komorebi.course._checking.trial import Mismatch, Observed, judge
from komorebi.course._checking.wrong_tensor import WrongTensor
from komorebi.course._errors import MachineGaveOut

if TYPE_CHECKING:
    from collections.abc import Sequence

    from komorebi import Finding, Launch, Run, cta

MAX_ANSWER_CHARACTERS = 65_536
TRIALS = 3
LARGEST_SEED = 2**64 - 1
_HOST_TOO_SLOW = (
    "The answer had modelled time left when the host's ran out. Look for an endless loop, or try "
    "again when the machine is idle."
)

_AS_IT_STANDS = "This is the bug to find. A grade counts it as not attempted until you change it."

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
    cycles: int | None = None
    """The score of a problem's right answer."""
    medal: str | None = None
    runs: "Sequence[Run | Launch]" = field(default=(), compare=False)
    """Those of the trial that failed, or else of the first."""


def bare_code(exercise: Exercise, source: str) -> str:
    """`source` without its comments and layout."""
    first, *others = files_in(exercise, source)
    bare = [(file.name, _bare(file)) for file in others]
    return "\n".join([_bare(first), *(f"{name}:{code}" for name, code in bare if code)])


def files_in(exercise: Exercise, answer: str, first_line: int = 2) -> list[AnswerFile]:
    if has_several_files(exercise):
        return split(answer, exercise.file_name, first_line)
    return [AnswerFile(exercise.file_name, answer, first_line)]


def _bare(file: AnswerFile) -> str:
    if file.name.endswith(".py"):
        lines = _PYTHON_COMMENT.sub(r"\1", file.source).splitlines()
        return "\n".join(line.rstrip() for line in lines if line.strip())
    # A CTA kernel has no literals, and does not continue a line that ends in a backslash.
    is_cta = file.name.endswith(".ph")
    code = re.sub(r"//.*", "", file.source) if is_cta else without_comments(file.source)
    return "".join(code.split())


def is_attempted(exercise: Exercise, answer: str) -> bool:
    code = bare_code(exercise, answer)
    is_untouched = code in ("", bare_code(exercise, starter_of(exercise)))
    return not (is_untouched or was_a_starter(exercise, code))


def trial_seeds(seed: int | None) -> list[int]:
    """Hashed, so that a marker's seed shares no trial with its neighbours, or with a notebook."""
    if seed is None:
        return list(range(1, TRIALS + 1))
    return list(map(int, np.random.SeedSequence(seed).generate_state(TRIALS, np.uint64)))


def _seeds_for(exercise: Exercise, seed: int | None) -> list[int]:
    """A problem is scored on the same values whatever the seed, and tried on others too."""
    seeds = trial_seeds(seed)
    return [trial_seeds(None)[0], seeds[1]] if isinstance(exercise, Problem) else seeds


def check_answer(
    exercise: Exercise, answer: str, first_line: int = 2, seed: int | None = None
) -> Verdict:
    """Judge the text of an answer cell, which starts on the cell's line `first_line`."""
    if len(answer) + first_line > MAX_ANSWER_CHARACTERS:
        limit = f"{MAX_ANSWER_CHARACTERS:,}"
        return Verdict(Status.ERROR, f"The cell is longer than the limit of {limit} characters.")
    if is_attempted(exercise, answer):
        return run_check(exercise, answer, first_line, seed)
    if not (exercise.bug_hunt and bare_code(exercise, answer)):
        return Verdict(Status.NOT_ATTEMPTED)
    verdict = run_check(exercise, answer, first_line, seed)
    return replace(verdict, message=f"{_AS_IT_STANDS}\n\n{verdict.message}")


def run_check(exercise: Exercise, answer: str, first_line: int, seed: int | None) -> Verdict:
    """Of any text, even the starter."""
    trials: list[Observed] = []
    try:
        with tempfile.TemporaryDirectory(prefix="komorebi-answer-") as folder:
            file = Path(folder, exercise.file_name)
            write_sources(Path(folder), exercise, answer, first_line)
            for trial_seed in _seeds_for(exercise, seed):
                trials.append(Observed())
                if failure := judge(exercise.check, file, trial_seed, trials[-1]):
                    is_host = exercise.file_name == "host.py"
                    message, findings = for_an_answer(failure.message, failure.findings, is_host)
                    message = _without_hidden_lines(message, exercise)
                    _require_disk_room(Path(folder))
                    if "poisoned identifier" in message:
                        message += f"\nAn answer cannot use {', '.join(FORBIDDEN_WORDS)}."
                    if failure.mismatch and isinstance(failure.mismatch[0], WrongTensor):
                        failure.mismatch[0].hidden = exercise.hidden
                    shown = failure.mismatch, failure.launch, findings
                    return Verdict(Status.FAILED, message, *shown, runs=trials[-1].runs)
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
    return _passed(exercise, trials)


def _passed(exercise: Exercise, trials: list[Observed]) -> Verdict:
    remarks = list({(one.rule, one.where): one for each in trials for one in each.remarks}.values())
    message = f"Right on {len(trials)} sets of random inputs."
    cycles = medal = None
    if isinstance(exercise, Problem):
        cycles = score_of(*(trial.cycles for trial in trials))
        medal = exercise.medal_for(cycles)
        message += f" {exercise.standing(cycles)}"
    message += " It would need a change to build for a real card." * bool(remarks)
    message = _without_hidden_lines("\n\n".join([message, *map(str, remarks)]), exercise)
    return Verdict(
        Status.PASSED, message, findings=remarks, cycles=cycles, medal=medal, runs=trials[0].runs
    )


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


def write_sources(folder: Path, exercise: Exercise, answer: str, first_line: int) -> None:
    files = files_in(exercise, answer, first_line)
    require_names(files, list(supplied(exercise)))
    if not is_python(exercise):  # a host chooses its kernels itself
        for wanted in files_in(exercise, starter_of(exercise)):
            if wanted.name not in (file.name for file in files):
                raise Refused(f"The cell has lost its line `%%kernel {wanted.name}`.")
    headers = [file.name for file in files if is_header(file.name)]
    texts, confined = {}, {}
    for file in files:
        if file.name.endswith((".py", ".ph")):
            texts[file.name] = "\n" * (file.first_line - 1) + file.source
        else:
            confined[file.name] = confine(file.source, file.name, file.first_line, headers)
    for name, source in supplied(exercise).items():
        shutil.copyfile(source, folder / name)
    for name, text in (texts | with_preludes(confined)).items():
        (folder / name).write_text(text, "utf-8", "replace")
