"""What an exercise cell shows when it has run: the verdict, with help folded under it."""

from dataclasses import dataclass

from komorebi.course._checking.answer_files import Stored, as_cell
from komorebi.course._checking.check import Status, Verdict, files_in
from komorebi.course._checking.exercise import Exercise
from komorebi.course._checking.problem import MEDALS, Problem
from komorebi.course._in_notebook import html
from komorebi.course._in_notebook.marks import ladder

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
    """`exercise` is None for an id that the course does not have.

    A problem's personal `best` is shown only in the HTML, since notebooks store the text.
    """

    id: str
    verdict: Verdict
    exercise: Exercise | None = None
    with_solution: bool = True
    best: int | None = None

    @property
    def _heading(self) -> str:
        kind = "Problem" if isinstance(self.exercise, Problem) else "Exercise"
        outcome = ", ".join(filter(None, [self.verdict.status.in_words, self.verdict.medal]))
        return f"{self.verdict.status.mark} {kind} {self.id}: {outcome}"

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
        if isinstance(self.exercise, Problem) and self.verdict.cycles is not None:
            body += ladder(self.exercise, self.verdict.cycles, self.best)
        if self.exercise:
            body += self._help(self.exercise) + _given(self.exercise)
        colour, line = LOOKS[status]
        return html.panel(f"exercise km-{status}", colour, self._heading, body, line)

    def _help(self, exercise: Exercise) -> str:
        """Each hint holds the next, and the last holds the solution, so they open in turn."""
        passed = self.verdict.status is Status.PASSED
        inner = ""
        if self.with_solution:
            inner = _solutions(exercise, "Compare with our solution" if passed else "Solution")
        is_done = self.verdict.medal == MEDALS[-1] if isinstance(exercise, Problem) else passed
        hints = [] if is_done else list(enumerate(exercise.hints, 1))
        for number, hint in reversed(hints):
            inner = html.folded(f"Hint {number} of {len(hints)}", html.prose(hint) + inner)
        return inner


def _solutions(exercise: Exercise, summary: str) -> str:
    if not isinstance(exercise, Problem):
        return html.folded(summary, _listing(exercise, exercise.solution))
    inner = ""
    for medal, one in reversed([*zip(MEDALS, exercise.references, strict=True)]):
        body = html.prose(f"{one.idea} It takes {one.cycles:,} modelled cycles.")
        inner = html.folded(f"Our {medal} solution", body + _listing(exercise, one.files) + inner)
    return inner


def _listing(exercise: Exercise, stored: Stored) -> str:
    """It can be copied into the cell as it is."""
    first, *others = files_in(exercise, as_cell(stored, exercise.file_name))
    parts = (html.listing(one.name, one.source, f"%%kernel {one.name}") for one in others)
    return html.listing(first.name, first.source) + "".join(parts)


def _given(exercise: Exercise) -> str:
    files = {path.name: html.listing(path.name, path.read_text("utf-8")) for path in exercise.given}
    files |= dict.fromkeys(exercise.hidden, html.prose(_HIDDEN))
    return "".join(html.folded(f"Supplied: {name}", body) for name, body in files.items())
