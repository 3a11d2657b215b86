"""The kernels that the lessons compile, as entries of the kernel cache.

With them a lesson that is not edited need not wait for the compiler. They are found by running the
lesson here, which this file does when it is run as a program.
"""

import contextlib
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from komorebi._toolchain import cache as kernel_cache
from komorebi._toolchain.tools import identity
from komorebi.course._checking.catalogue import Lesson, pages
from komorebi.course._notebook import read_code_cells
from web.build import cache, tools

# What decides a kernel's text, its key or its entry. A key that is missed only costs a compile.
_RUNTIME = ("_debugging", "_programs", "_toolchain", "cta")


def of_lessons() -> list[Path]:
    runtime = cache.digest(cache.ROOT / "runtime/komorebi" / name for name in _RUNTIME)

    def recorded(lesson: Lesson) -> Path:
        def record(folder: Path) -> None:
            command = [sys.executable, "-m", __name__, str(lesson.notebook), str(folder)]
            tools.call(*command, folder=cache.ROOT, KM_CARD="virtual", MPLBACKEND="agg")

        code = [cell.source for cell in read_code_cells(lesson.notebook)]
        inputs: cache.Inputs = [identity(), runtime, *code, lesson.folder / "exercises"]
        return cache.made(f"kernels/{lesson.folder.name}", inputs, record)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return [file for one in pool.map(recorded, pages()) for file in cache.files_in(one)]


def _record(notebook: Path, folder: Path) -> None:
    """The usual cache still answers, so what the book has compiled is not compiled again."""
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    with (
        mock.patch.object(kernel_cache, "fetch", wraps=kernel_cache.fetch) as fetch,
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
    ):
        for cell in read_code_cells(notebook):
            shell.run_cell(cell.source).raise_error()
    for key in {call.args[0] for call in fetch.call_args_list}:
        with contextlib.suppress(FileNotFoundError):  # a lesson may show what does not compile
            shutil.copyfile(kernel_cache.folder() / key, folder / key)


if __name__ == "__main__":
    _record(*map(Path, sys.argv[1:]))
