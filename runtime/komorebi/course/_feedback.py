"""What an exercise cell shows when it has run: the verdict, with help folded under it."""

from dataclasses import dataclass

from komorebi.course import _html
from komorebi.course._check import Status, Verdict
from komorebi.course._exercise import Exercise

# The mark and the line differ as well as the colour.
_LOOKS = {
    Status.NOT_ATTEMPTED: ("○", "#8a8f98", "dotted"),
    Status.PASSED: ("✓", "#009e73", "solid"),
    Status.FAILED: ("✗", "#d55e00", "solid"),
    Status.ERROR: ("?", "#8f6fd0", "dashed"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    exercise: Exercise
    verdict: Verdict

    @property
    def _heading(self) -> str:
        status = self.verdict.status
        return f"{_LOOKS[status][0]} Exercise {self.exercise.id}: {status.in_words}"

    @property
    def _message(self) -> str:
        return self.verdict.message or "Change the cell and run it to have it checked."

    def __repr__(self) -> str:
        return f"{self._heading}\n{self._message}"

    def _repr_html_(self) -> str:
        status = self.verdict.status
        show = _html.report if status in (Status.FAILED, Status.ERROR) else _html.prose
        body = show(self._message) + self._given() + self._help()
        _, colour, line = _LOOKS[status]
        return _html.panel(f"exercise km-{status}", colour, self._heading, body, line)

    def _given(self) -> str:
        return "".join(
            _html.folded(f"Given: {path.name}", _html.listing(path.name, path.read_text("utf-8")))
            for path in self.exercise.given
        )

    def _help(self) -> str:
        """Each hint holds the next, and the last holds the solution, so they open in turn."""
        exercise = self.exercise
        solution = _html.listing(exercise.file_name, exercise.solution.read_text("utf-8"))
        if self.verdict.status is Status.PASSED:
            return _html.folded("Compare with our solution", solution)
        inner = _html.folded("Solution", solution)
        for number, hint in reversed(list(enumerate(exercise.hints, 1))):
            inner = _html.folded(
                f"Hint {number} of {len(exercise.hints)}", _html.prose(hint) + inner
            )
        return inner
