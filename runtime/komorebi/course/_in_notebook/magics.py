"""The `%%kernel`, `%%cta` and `%%exercise` cells."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout

from IPython.core.error import UsageError
from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell
from IPython.core.magic import Magics, cell_magic, magics_class, no_var_expand
from IPython.display import display

from komorebi.course._checking.catalogue import find_exercise
from komorebi.course._checking.check import Status, Verdict, check_answer
from komorebi.course._copies.record import solutions_allowed
from komorebi.course._errors import WrongCall
from komorebi.course._in_notebook import cells
from komorebi.course._in_notebook.cta_cell import kernels_of_cell
from komorebi.course._in_notebook.feedback import Feedback
from komorebi.course._in_notebook.last_result import keep_last_results
from komorebi.course._in_notebook.views import view_of
from komorebi.course._notebook import NO_SOLUTION, PRIVATE, exercise_id, parse_magic

_UNKNOWN = (
    "The installed course has no exercise with this id. If your instructor set it, it is checked "
    "when you hand it in. Otherwise, look at the cell's first line."
)
_PRIVATE = "Your instructor set this exercise, so it is checked when you hand it in."
_MOST_PRINTED_LINES = 100


@contextmanager
def _first_prints_only() -> Iterator[None]:
    """A DPRINT in an endless loop would otherwise bury the verdict."""
    printed = io.StringIO()
    try:
        with redirect_stdout(printed):
            yield
    finally:
        lines = printed.getvalue().splitlines(keepends=True)
        print(end="".join(lines[:_MOST_PRINTED_LINES]))
        if len(lines) > _MOST_PRINTED_LINES:
            print(f"[a check shows only the first {_MOST_PRINTED_LINES} lines that are printed]")


@magics_class
class CourseMagics(Magics):
    _first_line = 2

    def note_first_line(self, info: ExecutionInfo) -> None:
        """IPython drops blank lines above a magic, but the editor numbers them."""
        magic = parse_magic(info.raw_cell or "")
        self._first_line = magic.first_line if magic else 2

    @no_var_expand
    @cell_magic
    def kernel(self, line: str, cell: str) -> None:
        """`%%kernel reader.cpp` saves the cell as that file in `cells`, for the next `load`."""
        try:
            cells.save(line.strip(), cell, self._first_line)
        except ValueError as error:
            raise UsageError(str(error)) from None

    @no_var_expand
    @cell_magic
    def cta(self, line: str, cell: str) -> None:
        """`%%cta` compiles the cell's kernels, each into a variable of its name.

        `%%cta BLOCK=256` overrides a constant. `%%cta first` calls the one kernel's variable that.
        """
        assert self.shell
        try:
            self.shell.push(kernels_of_cell(line, cell, self._first_line))
        except WrongCall as error:
            raise UsageError(str(error)) from None

    @no_var_expand
    @cell_magic
    def exercise(self, line: str, cell: str) -> None:
        """`%%exercise 16.1 reader.cpp` checks the cell as the answer to that exercise."""
        wanted = exercise_id(line)
        if wanted is None:
            raise UsageError("%%exercise needs an id, as in `%%exercise 16.1 reader.cpp`.")
        words = line.split()
        if exercise := None if PRIVATE in words else find_exercise(wanted):
            with _first_prints_only():
                verdict = check_answer(exercise, cell, self._first_line)
        else:
            verdict = Verdict(Status.ERROR, _PRIVATE if PRIVATE in words else _UNKNOWN)
        display(
            Feedback(wanted, verdict, exercise, NO_SOLUTION not in words and solutions_allowed())
        )
        if view := view_of(verdict):
            display(view)


def register(shell: InteractiveShell) -> None:
    magics = CourseMagics(shell)
    shell.register_magics(magics)
    shell.events.register("pre_run_cell", magics.note_first_line)
    keep_last_results(shell)
