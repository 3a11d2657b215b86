"""The folder in which one notebook's `%%kernel` cells become files."""

import atexit
import functools
import os
import re
import shutil
import tempfile
from pathlib import Path

from komorebi._base.sources import mark_as_cells
from komorebi._toolchain import build

_FILE_NAME = re.compile(r"[A-Za-z0-9_][\w-]{0,99}\.(cpp|hpp|h|c)", re.ASCII)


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
    if not _FILE_NAME.fullmatch(name):
        raise ValueError(
            f"`{name}` cannot name a %%kernel cell. Give one plain file name, with no folder and "
            "no spaces, that ends in .cpp, .c, .h or .hpp, as in `%%kernel reader.cpp`."
        )
    # Systems clear out old temporary folders, and a notebook may stay open for weeks.
    folder().mkdir(mode=0o700, exist_ok=True)
    (folder() / name).write_text("\n" * (first_line - 1) + source, "utf-8", "replace")
    build.anticipate(folder() / name)
