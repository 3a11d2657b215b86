"""A linked kernel or thread."""

import contextlib
import copy
import functools
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

from komorebi._base import chip
from komorebi._findings import SourceLine, line_in
from komorebi._toolchain import tools
from komorebi._toolchain.elf import DamagedImage, ElfFile, span
from komorebi._toolchain.lines import LineTable

_COMMAND_LOOP = f"{tools.INCLUDE_ALIAS}/komorebi/device/km_worker.hpp"
_NAMES_FOLLOW = b"\0km:files\0"


def with_names(elf: bytes, names: Iterable[str]) -> bytes:
    """For the cache. An image has the paths of files in other folders, and those differ where the
    entry is used again. So it is followed by the names that it was built with."""
    return elf + _NAMES_FOLLOW + json.dumps([*names]).encode()


class Recipe(NamedTuple):
    """How a binary was compiled: the files `names`, in `folder`, with headers from `search`."""

    folder: Path
    names: Sequence[str]
    options: Sequence[str]
    search: Sequence[Path]


class Binary:
    """`name` is its main file, and `sources` the text of all its own files.

    Making one raises DamagedImage if the card could not load it.
    """

    _CODE_BASE: ClassVar[int]
    recipe: Recipe  # set by whoever builds it

    def __init__(self, elf: bytes, name: str, sources: Mapping[str, str]) -> None:
        self.name = name
        self.sources = sources
        self.content = elf
        self._file = file = ElfFile(elf, name)
        self.entry = file.entry
        text = file.section(".text")
        self.code = text.content
        if text.address != self._CODE_BASE or not 0 <= self.entry - text.address < len(self.code):
            raise DamagedImage.of(name, "it does not start in its code")

    @functools.cached_property
    def _renamed(self) -> dict[str, str]:
        with contextlib.suppress(ValueError, TypeError):  # it has no names, or damaged ones
            built_with = json.loads(self._file.content.partition(_NAMES_FOLLOW)[2])
            return dict(zip(built_with, self.sources, strict=True))
        return {}

    def seen_from(self, root: Path) -> Self:
        """A copy that names its files by their paths from a folder further up."""
        folder, names, options, search = self.recipe

        def longer(name: str) -> str:
            return str(folder.relative_to(root) / name)

        seen = copy.copy(self)
        seen.name = longer(self.name)
        seen.sources = {longer(name): text for name, text in self.sources.items()}
        built_with = {name: name for name in self.sources} | self._renamed
        vars(seen)["_renamed"] = {built: longer(name) for built, name in built_with.items()}
        seen.recipe = Recipe(root, [*map(longer, names)], options, [folder, *search])
        return seen

    def own_line(self, file: str, line: int) -> SourceLine | None:
        """`file` is as the compiler named it. None unless that is one of the sources."""
        file = self._renamed.get(file, file)
        return line_in(self.sources, file, line) if file in self.sources and line else None

    @functools.cached_property
    def _table(self) -> LineTable:
        return LineTable(self._file.content)

    def lines_of(self, addresses: Iterable[int]) -> list[SourceLine]:
        """The kernel's own lines on a call stack, through inlining. Both are innermost first."""
        lines: list[SourceLine] = []
        for address in addresses:
            for file, line in self._table.frames(address):
                if file == _COMMAND_LOOP and lines:
                    return lines  # that `run` calls its body tells nobody anything
                if own := self.own_line(file, line):
                    lines.append(own)
        return lines

    def string_at(self, address: int) -> str:
        """One of those that are kept beside the code. Empty for any other address."""
        offset = address - self._CODE_BASE
        text = self.code[offset:].partition(b"\0")[0] if offset >= 0 else b""
        return text.decode(errors="replace")

    def variables(self) -> dict[str, int]:
        return self._file.variables()

    def main_line(self) -> SourceLine | None:
        return main_line(self.sources, self.name)


class KernelBinary(Binary):
    """For a Tensix CPU. `globals` is the start of its local memory."""

    _CODE_BASE = chip.L1_RESERVED_BYTES

    def __init__(self, elf: bytes, name: str, sources: Mapping[str, str], cpu: str) -> None:
        super().__init__(elf, name, sources)
        local = [section for section in self._file.loaded if section.name != ".text"]
        if (size := span(local, chip.LOCAL_BASE)) > chip.LOCAL_BYTES[cpu]:
            raise TooManyGlobals(size)
        self.globals = self._file.laid_out(local, chip.LOCAL_BASE)


class TooManyGlobals(Exception):
    def __init__(self, size: int) -> None:
        self.size = size


def main_line(sources: Mapping[str, str], name: str) -> SourceLine | None:
    """Where `kernel_main` begins, for what has no line of its own."""
    found = re.search(r"\bvoid\s+kernel_main\b|\bTT_KERNEL\s+void\b", sources[name])
    return found and line_in(sources, name, sources[name].count("\n", 0, found.start()) + 1)
