"""The `%%kernel`, `%%change`, `%%cta` and `%%exercise` cells."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress

from IPython.core.error import UsageError
from IPython.core.interactiveshell import ExecutionInfo, ExecutionResult, InteractiveShell
from IPython.core.magic import Magics, cell_magic, magics_class, no_var_expand
from IPython.display import display

from komorebi.course._checking.catalogue import find_exercise
from komorebi.course._checking.check import Status, Verdict, check_answer
from komorebi.course._checking.problem import Problem
from komorebi.course._copies.bests import personal_best
from komorebi.course._copies.record import solutions_allowed
from komorebi.course._errors import WrongCall
from komorebi.course._in_notebook import cells, last_check
from komorebi.course._in_notebook.cta_cell import CtaCells
from komorebi.course._in_notebook.feedback import Feedback
from komorebi.course._in_notebook.last_result import keep_last_results
from komorebi.course._in_notebook.misplaced import advice_for, misplaced_magic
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
    _cell_id: str | None = None

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        self._cta_cells = CtaCells(shell.user_ns)

    def note_first_line(self, info: ExecutionInfo) -> None:
        """IPython drops blank lines above a magic, but the editor numbers them."""
        magic = parse_magic(info.raw_cell or "")
        self._first_line = magic.first_line if magic else 2
        self._cell_id = info.cell_id

    def note_failure(self, result: ExecutionResult | None) -> None:
        """A `%%cta` cell can be so broken that the magic is never called."""
        error = result and (result.error_before_exec or result.error_in_exec)
        if isinstance(error, SyntaxError | UsageError):
            self._cta_cells.withdraw_cell(self._cell_id, str(error))

    def catch_misplaced(self, lines: list[str]) -> list[str]:
        """An input transformer. It may be asked about a cell that is never run, so it only
        rewrites the cell.
        """
        if not misplaced_magic(source := "".join(lines)):
            return lines
        ours = f"get_ipython().magics_manager.registry[{type(self).__name__!r}]"
        return [f"{ours}.refuse_misplaced({source!r})\n"]

    def refuse_misplaced(self, source: str) -> None:
        """What the cell made earlier is withdrawn too, or it would run as if it were the edit."""
        magic = misplaced_magic(source)
        assert magic
        advice = advice_for(magic)
        if magic.name == "cta":
            self._cta_cells.withdraw(magic.argument, magic.body, self._cell_id, advice)
        elif magic.name == "kernel":
            with suppress(ValueError):
                cells.withdraw(magic.argument, advice)
        raise UsageError(advice)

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
    def change(self, line: str, cell: str) -> None:
        """`%%change reader.cpp as early.cpp` saves a copy of a `%%kernel` cell with some changes.

        Lines that start with - are taken out, and those with + are put in. Those that start with a
        space stay, and say where. A line `@@` starts another change.
        """
        try:
            misfit = cells.save_changed(line, cell)
        except ValueError as error:
            raise UsageError(str(error)) from None
        if misfit:  # a learner's edit of the kernel must not stop Run All
            print(misfit, file=sys.stderr)

    @no_var_expand
    @cell_magic
    def cta(self, line: str, cell: str) -> None:
        """`%%cta` compiles the cell's kernels, each into a variable of its name.

        `%%cta BLOCK=256` overrides a constant. `%%cta first` calls the one kernel's variable that.
        """
        try:
            self._cta_cells.run(line, cell, self._first_line, self._cell_id)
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
        last_check.keep(verdict.runs)
        best = personal_best(exercise, verdict.cycles) if isinstance(exercise, Problem) else None
        with_solution = NO_SOLUTION not in words and solutions_allowed()
        display(Feedback(wanted, verdict, exercise, with_solution, best))
        if view := view_of(verdict):
            display(view)


def register(shell: InteractiveShell) -> None:
    magics = CourseMagics(shell)
    shell.register_magics(magics)
    shell.events.register("pre_run_cell", magics.note_first_line)
    shell.events.register("post_run_cell", magics.note_failure)
    shell.input_transformers_cleanup.append(magics.catch_misplaced)
    keep_last_results(shell)
