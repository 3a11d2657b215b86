"""A kernel's own files: its source, and the headers that it reaches outside the runtime's."""

# os.path is several times quicker than pathlib, on the way of every load, and never raises.
# ruff: noqa: PTH113, PTH118, PTH120

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from komorebi._base import sources
from komorebi._toolchain import tools

_INCLUDE = re.compile(
    rb'(?:#[ \t]*include|__has_include[ \t]*\()[ \t]*["<]([^">\r\n\0]{1,255})[">]'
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
