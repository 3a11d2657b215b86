"""All that the builds ask of a compiler. `native.py` is the one that runs as a process."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol


class Outcome(NamedTuple):
    succeeded: bool
    output: str
    """Its errors and warnings."""


class Task(Protocol):
    """One run of clang or lld. A compiler that cannot work beside Python does it all in `wait`."""

    def wait(self, source: str) -> Outcome:
        """`source` is the name for errors.

        Raises `ProgramError` if the source is past a limit, and `CompilerFailed` if the compiler
        came to no verdict.
        """

    def end(self) -> None:
        """Stops it, unless it has finished."""


class Compiler(Protocol):
    """Clang and lld, as one version of ziglang has them. They use the files that Python sees."""

    @property
    def version(self) -> str:
        """Two compilers of one version make the same code, so they share the cache's entries."""

    @property
    def library(self) -> Path:
        """ziglang's `lib` folder, which has the C and C++ libraries' headers."""

    def start(self, arguments: Sequence[str], folder: Path) -> Task:
        """The first argument is `clang` or `ld.lld`, and `folder` is its current one."""
