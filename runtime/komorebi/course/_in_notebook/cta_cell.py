"""The `%%cta` cell. It imports the language late: most notebooks do not need it."""

import keyword
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn

from komorebi.course._errors import WrongCall

if TYPE_CHECKING:
    from komorebi.cta import Kernel

_SETTING = re.compile(r"([A-Za-z_]\w*)=(-?[0-9]{1,10})", re.ASCII)
_KERNEL_NAME = re.compile(r"\bkernel\s+(\w+)")


class FailedKernel:
    """Takes the place of a kernel whose cell has since failed, so that the old one cannot run."""

    def __init__(self, name: str, reason: str) -> None:
        self._message = (
            f"`{name}` cannot be used, because its %%cta cell failed when it was last run. "
            f"Mend that cell and run it again.\n\n{reason}"
        )

    def __getattr__(self, name: str) -> NoReturn:
        from komorebi.cta import CompileError

        raise AttributeError(name) if name.startswith("_") else CompileError(self._message)

    def __repr__(self) -> str:
        return self._message


class CtaCells:
    """Keeps a notebook's variables in step with its `%%cta` cells."""

    def __init__(self, variables: dict[str, object]) -> None:
        self._variables = variables
        self._names_by_cell: dict[str, list[str]] = {}

    def run(self, line: str, cell: str, first_line: int, cell_id: str | None) -> None:
        try:
            kernels = _kernels_of_cell(line, cell, first_line)
        except BaseException as error:
            self.withdraw(line, cell, cell_id, str(error))
            raise
        self._variables.update(kernels)
        if cell_id:
            self._names_by_cell[cell_id] = list(kernels)

    def withdraw(self, line: str, cell: str, cell_id: str | None, reason: str) -> None:
        """A mistake may be in a kernel's very name, and not every front end says which cell ran."""
        name, _ = _name_and_settings(line)
        self._fail([name] if name else _KERNEL_NAME.findall(re.sub(r"//.*", "", cell)), reason)
        self.withdraw_cell(cell_id, reason)

    def withdraw_cell(self, cell_id: str | None, reason: str) -> None:
        if names := self._names_by_cell.get(cell_id or ""):
            self._fail(names, reason)

    def _fail(self, names: Iterable[str], reason: str) -> None:
        from komorebi.cta import Kernel

        for name in names:
            if isinstance(self._variables.get(name), Kernel | FailedKernel):
                self._variables[name] = FailedKernel(name, reason)


def _name_and_settings(line: str) -> tuple[str | None, list[str]]:
    words = re.sub(r"\s*=\s*", "=", line).replace(",", " ").split()
    return (words[0], words[1:]) if words and words[0].isidentifier() else (None, words)


def _kernels_of_cell(line: str, cell: str, first_line: int) -> dict[str, "Kernel"]:
    from komorebi.cta import compile, compile_all

    name, words = _name_and_settings(line)
    source, constants = "\n" * (first_line - 1) + cell, parse_settings(words)
    kernels = {name: compile(source, **constants)} if name else compile_all(source, **constants)
    for word in filter(keyword.iskeyword, kernels):
        raise WrongCall(f"`{word}` cannot name a Python variable. Give another: `%%cta my_{word}`.")
    return kernels


def parse_settings(words: Iterable[str]) -> dict[str, int]:
    settings = {}
    for word in words:
        if not (match := _SETTING.fullmatch(word)) or not -(2**31) <= int(match[2]) < 2**31:
            raise WrongCall(f"`{word}` must be a name and a 32-bit integer, as in BLOCK=256.")
        settings[match[1]] = int(match[2])
    return settings
