"""The `%%kernel` and `%%exercise` cells."""

from IPython.core.error import UsageError
from IPython.core.interactiveshell import ExecutionInfo, InteractiveShell
from IPython.core.magic import Magics, cell_magic, magics_class, no_var_expand
from IPython.display import display

from komorebi.course import _cells
from komorebi.course._catalogue import UnknownExercise, find_exercise
from komorebi.course._check import check_answer
from komorebi.course._feedback import Feedback
from komorebi.course._notebook import parse_magic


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
            _cells.save(line.strip(), cell, self._first_line)
        except ValueError as error:
            raise UsageError(str(error)) from None

    @no_var_expand
    @cell_magic
    def exercise(self, line: str, cell: str) -> None:
        """`%%exercise 16.1 reader.cpp` checks the cell as the answer to that exercise."""
        try:
            exercise = find_exercise(line)
        except UnknownExercise as error:
            raise UsageError(str(error)) from None
        display(Feedback(exercise, check_answer(exercise, cell, self._first_line)))


def register(shell: InteractiveShell) -> None:
    magics = CourseMagics(shell)
    shell.register_magics(magics)
    shell.events.register("pre_run_cell", magics.note_first_line)
