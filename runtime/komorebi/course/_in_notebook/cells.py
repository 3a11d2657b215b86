"""The folder in which one notebook's `%%kernel` cells become files."""

import atexit
import functools
import json
import os
import shutil
import tempfile
from pathlib import Path

from komorebi._base.sources import describe_missing, mark_as_cells
from komorebi._toolchain import build
from komorebi.course._in_notebook.changes import changed, names_in
from komorebi.course._notebook import FILE_NAME


@functools.cache
def folder() -> Path:
    """This process's own folder, so that two notebooks never see each other's `reader.cpp`."""
    path = Path(tempfile.mkdtemp(prefix="komorebi-cells-")).resolve()
    mark_as_cells(path)
    atexit.register(_remove, path, os.getpid())
    return path


def _remove(path: Path, owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave it to its parent
        shutil.rmtree(path, ignore_errors=True)


def save(name: str, source: str, first_line: int) -> None:
    """Store a cell whose source starts on `first_line`, keeping the cell's line numbers."""
    if not name:
        raise ValueError("%%kernel needs a file name, as in `%%kernel reader.cpp`.")
    if not FILE_NAME.fullmatch(name):
        raise ValueError(
            f"`{name}` cannot name a %%kernel cell. Give one plain file name, with no folder and "
            "no spaces, that ends in .cpp, .c, .h or .hpp, as in `%%kernel reader.cpp`."
        )
    # Systems clear out old temporary folders, and a notebook may stay open for weeks.
    folder().mkdir(mode=0o700, exist_ok=True)
    (folder() / name).write_text("\n" * (first_line - 1) + source, "utf-8", "replace")
    build.anticipate(folder() / name)


def withdraw(name: str, reason: str) -> None:
    """The file is left unable to compile, or its old text would run as if it were the edit."""
    save(name, f"#error {json.dumps(reason)}\n", 1)


def save_changed(argument: str, changes: str) -> str:
    """Store a `%%change` cell's copy. Returns why the changes do not fit, or else nothing."""
    old, new = names_in(argument)
    if not (FILE_NAME.fullmatch(old) and FILE_NAME.fullmatch(new)):
        raise ValueError("%%change takes plain file names that end in .cpp, .c, .h or .hpp.")
    try:
        if not (folder() / old).is_file():
            raise ValueError(describe_missing(folder() / old))
        save(new, changed((folder() / old).read_text("utf-8"), changes), 1)
    except ValueError as error:
        withdraw(new, reason := f"This change does not fit {old}: {error}.")
        return reason
    return ""
