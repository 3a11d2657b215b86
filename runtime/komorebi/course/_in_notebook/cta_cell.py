"""The `%%cta` cell. It imports the language late: most notebooks do not need it."""

import keyword
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from komorebi.course._errors import WrongCall

if TYPE_CHECKING:
    from komorebi.cta import Kernel

_SETTING = re.compile(r"([A-Za-z_]\w*)=(-?[0-9]{1,10})", re.ASCII)


def kernels_of_cell(line: str, cell: str, first_line: int) -> dict[str, "Kernel"]:
    from komorebi.cta import compile, compile_all

    words = re.sub(r"\s*=\s*", "=", line).replace(",", " ").split()
    name = words.pop(0) if words and words[0].isidentifier() else None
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
