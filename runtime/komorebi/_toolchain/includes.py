"""What a kernel includes: its own files, and the runtime's headers that it gets on demand."""

# os.path is several times quicker than pathlib, on the way of every load, and never raises.
# ruff: noqa: PTH113, PTH118, PTH120

import functools
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from komorebi._base import lacking, sources
from komorebi._toolchain import tools

_INCLUDE = re.compile(
    rb'(?:#[ \t]*include|__has_include[ \t]*\()[ \t]*["<]([^">\r\n\0]{1,255})[">]'
)
ON_DEMAND = ("-include", "komorebi/virtual/on_demand.h")
SFPI = ("-include", "komorebi/virtual/sfpi/on_demand.h")
_WANTS_SFPI = re.compile(
    rf"error: (expected namespace name|[^;\n]*'({lacking.SFPI_NAMES}|sfpu|sfpi\w*)')"
)
_WANTS_STANDARD_LIBRARY = re.compile(
    r"error: .*('std'|'std::|undeclared identifier '(mem(cpy|set|move|cmp)|[A-Z]+_(MAX|MIN|BIT))')"
    r"|expanded from macro 'M_PI'"
)
_UNKNOWN = re.compile(r"error: .*(?:undeclared identifier|unknown type name|named) '(\w+)'")
_DEFINED = re.compile(
    r"^(?:#define|class|struct|using) (\w+)|^\w[^\n(=;]* (\w+)(?:\(| =)", re.MULTILINE
)


class Survey(NamedTuple):
    files: dict[str, bytes]
    """By the name that the compiler will use. There may be too many, which does no harm."""
    digest: bytes
    """Of their contents, and of which #include finds which. No folder's name goes into it."""


def survey(source: Path, search: Sequence[Path]) -> Survey:
    folder = source.parent
    files = {source.name: sources.read_source(source)}
    numbers, routes = {source.name: 0}, []
    unread = [source.name]
    while unread:
        name = unread.pop()
        for included in map(os.fsdecode, _INCLUDE.findall(files[name])):
            for start in [os.path.dirname(name), "", *map(str, search)]:
                found = os.path.normpath(os.path.join(start, included))
                if found not in files and os.path.isfile(os.path.join(folder, found)):
                    files[found] = sources.read_source(folder / found)
                    numbers[found] = len(numbers)
                    unread.append(found)
                routes.append(numbers.get(found))
    described = repr([source.name, [*files.values()], routes])
    return Survey(files, hashlib.sha256(described.encode()).digest())


def own_files(source: Path, search: Sequence[Path]) -> dict[str, bytes]:
    return survey(source, search).files


def search_options(search: Sequence[Path]) -> list[str]:
    return [f"-I{folder}" for folder in search]


def files_read(dependencies: Path) -> set[str]:
    """Those that the compiler says it read, in the file that -MF names."""
    text = os.fsdecode(dependencies.read_bytes()).replace("\\\n", " ").replace("$$", "$")
    names = (re.sub(r"\\([ #])", r"\1", word) for word in re.findall(r"(?:\\ |\S)+", text)[1:])
    return {os.path.normpath(name) for name in names if not name.startswith(str(tools.INCLUDE))}


def wanted(errors: str) -> set[tuple[str, str]]:
    """Those of `ON_DEMAND` and `SFPI` with which a build that failed so might succeed."""
    lacks_name = any(name in _names_on_demand() for name in _UNKNOWN.findall(errors))
    wants = {
        ON_DEMAND: lacks_name or _WANTS_STANDARD_LIBRARY.search(errors),
        SFPI: _WANTS_SFPI.search(errors),
    }
    return {options for options, is_wanted in wants.items() if is_wanted}


@functools.cache
def _names_on_demand() -> frozenset[str]:
    headers = map(os.fsdecode, _INCLUDE.findall((tools.INCLUDE / ON_DEMAND[1]).read_bytes()))
    ours = [path for header in headers if (path := tools.INCLUDE / header).is_file()]
    found = (names for path in ours for names in _DEFINED.findall(path.read_text("utf-8")))
    return frozenset(map("".join, found))
