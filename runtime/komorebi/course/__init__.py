"""What the lessons add to a notebook.

`%load_ext komorebi.course` registers the `%%kernel`, `%%change`, `%%cta` and `%%exercise` cells.
`cells` is the folder that holds this notebook's `%%kernel` cells, ready for
`km.Program(kernels=cells)`.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from komorebi.course._in_notebook.cells import folder as _cells_folder
from komorebi.course._in_notebook.last_check import checked_run
from komorebi.course._in_notebook.marks import show_marks
from komorebi.course._in_notebook.mistake import show_mistake
from komorebi.course._in_notebook.problem_data import problem_data
from komorebi.course._in_notebook.whole_program import example, whole_program

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = [
    "cells",
    "checked_run",
    "example",
    "problem_data",
    "show_marks",
    "show_mistake",
    "whole_program",
]

cells: Path


def __getattr__(name: str) -> Path:
    # Made on first use: `kmr` imports this package and has no cells.
    if name == "cells":
        return _cells_folder()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def load_ipython_extension(shell: "InteractiveShell") -> None:
    from komorebi.course._in_notebook.magics import register

    register(shell)
