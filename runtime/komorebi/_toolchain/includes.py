"""A kernel's own files: its source, and the headers that it reaches outside the runtime's."""

# os.path is several times quicker than pathlib, on the way of every load, and never raises.
# ruff: noqa: PTH113, PTH118, PTH120

import os
import re
from collections.abc import Sequence
from pathlib import Path

from komorebi._base import sources
from komorebi._toolchain import tools

_INCLUDE = re.compile(
    rb'(?:#[ \t]*include|__has_include[ \t]*\()[ \t]*["<]([^">\r\n\0]{1,255})[">]'
)


def own_files(source: Path, search: Sequence[Path]) -> dict[str, bytes]:
    """By the name that the compiler will use. It may find too many, which does no harm."""
    folder = source.parent
    files = {source.name: sources.read_source(source)}
    unread = [source.name]
    while unread:
        name = unread.pop()
        for included in map(os.fsdecode, _INCLUDE.findall(files[name])):
            for start in dict.fromkeys([os.path.dirname(name), "", *map(str, search)]):
                found = os.path.normpath(os.path.join(start, included))
                if found not in files and os.path.isfile(os.path.join(folder, found)):
                    files[found] = sources.read_source(folder / found)
                    unread.append(found)
    return files


def files_read(dependencies: Path) -> set[str]:
    """Those that the compiler says it read, in the file that -MF names."""
    text = os.fsdecode(dependencies.read_bytes()).replace("\\\n", " ").replace("$$", "$")
    names = (re.sub(r"\\([ #])", r"\1", word) for word in re.findall(r"(?:\\ |\S)+", text)[1:])
    return {os.path.normpath(name) for name in names if not name.startswith(str(tools.INCLUDE))}
