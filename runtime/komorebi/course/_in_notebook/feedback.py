"""What an exercise cell shows when it has run: the verdict, with help folded under it."""

from dataclasses import dataclass

from komorebi.course._checking.check import Status, Verdict
from komorebi.course._checking.exercise import Exercise
from komorebi.course._in_notebook import html

# The mark and the line differ as well as the colour.
LOOKS = {
    Status.NOT_ATTEMPTED: ("#8a8f98", "dotted"),
    Status.PASSED: ("#009e73", "solid"),
    Status.FAILED: ("#d55e00", "solid"),
    Status.ERROR: ("#8f6fd0", "dashed"),
}
INVITATION = "Change the cell and run it to have it checked."
_HIDDEN = "This file is not shown, since it would give an answer away."


@dataclass(frozen=True, repr=False)
class Feedback:
    """`exercise` is None for an id that the course does not have."""

    id: str
    verdict: Verdict
    exercise: Exercise | None = None
    with_solution: bool = True

    @property
    def _heading(self) -> str:
        return f"{self.verdict.status.mark} Exercise {self.id}: {self.verdict.status.in_words}"

    @property
    def _message(self) -> str:
        return self.verdict.message or INVITATION

    def __repr__(self) -> str:
        return f"{self._heading}\n{self._message}"

    def _repr_html_(self) -> str:
        status = self.verdict.status
        if status is Status.FAILED or self.verdict.findings:
            body = html.report(self._message, self.verdict.findings)
        else:
            body = html.prose(self._message)
        if self.exercise:
            body += self._help(self.exercise) + _given(self.exercise)
        colour, line = LOOKS[status]
        return html.panel(f"exercise km-{status}", colour, self._heading, body, line)

    def _help(self, exercise: Exercise) -> str:
        """Each hint holds the next, and the last holds the solution, so they open in turn."""
        passed = self.verdict.status is Status.PASSED
        inner = ""
        if self.with_solution:
            solution = html.listing(exercise.file_name, exercise.solution.read_text("utf-8"))
            inner = html.folded("Compare with our solution" if passed else "Solution", solution)
        hints = [] if passed else list(enumerate(exercise.hints, 1))
        for number, hint in reversed(hints):
            inner = html.folded(f"Hint {number} of {len(hints)}", html.prose(hint) + inner)
        return inner


def _given(exercise: Exercise) -> str:
    files = {path.name: html.listing(path.name, path.read_text("utf-8")) for path in exercise.given}
    files |= dict.fromkeys(exercise.hidden, html.prose(_HIDDEN))
    return "".join(html.folded(f"Supplied: {name}", body) for name, body in files.items())
