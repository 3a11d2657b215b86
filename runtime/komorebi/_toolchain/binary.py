"""A linked kernel."""

import functools
import io
import re
from collections.abc import Iterable, Mapping

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from komorebi._findings import SourceLine, line_in
from komorebi._toolchain import tools
from komorebi._toolchain.lines import LineTable

_LOCAL_BASE = 0xFFB0_0000
_COMMAND_LOOP = f"{tools.INCLUDE_ALIAS}/komorebi/device/km_worker.hpp"


class Binary:
    """`name` is its main file, and `sources` the text of all its own files."""

    def __init__(self, elf: bytes, name: str, sources: Mapping[str, str]) -> None:
        self.name = name
        self.sources = sources
        self._elf = ELFFile(io.BytesIO(elf))
        self.entry: int = self._elf["e_entry"]
        sections = {section.name: section for section in self._elf.iter_sections()}
        self.code: bytes = sections[".text"].data()
        self._initialised: bytes = sections[".data"].data() if ".data" in sections else b""
        local = [sections[name] for name in (".data", ".bss") if name in sections]
        ends = [section["sh_addr"] + section["sh_size"] - _LOCAL_BASE for section in local]
        self.global_bytes: int = max(ends, default=0)

    @property
    def globals(self) -> bytes:
        return self._initialised.ljust(self.global_bytes, b"\0")

    def largest_global(self) -> tuple[str, int]:
        """Its symbol and its bytes."""
        table = self._elf.get_section_by_name(".symtab")
        assert isinstance(table, SymbolTableSection)
        local = (symbol for symbol in table.iter_symbols() if symbol["st_value"] >= _LOCAL_BASE)
        largest = max(local, key=lambda symbol: symbol["st_size"])
        return largest.name, largest["st_size"]

    @functools.cached_property
    def _table(self) -> LineTable:
        return LineTable(self._elf)

    def lines_of(self, addresses: Iterable[int]) -> list[SourceLine]:
        """The kernel's own lines on a call stack, through inlining. Both are innermost first."""
        lines: list[SourceLine] = []
        for address in addresses:
            for file, line in self._table.frames(address):
                if file == _COMMAND_LOOP and lines:
                    return lines  # that `run` calls its body tells nobody anything
                if file in self.sources and line:
                    lines.append(line_in(self.sources, file, line))
        return lines

    def main_line(self) -> SourceLine | None:
        """Where `kernel_main` begins, for what has no line of its own."""
        text = self.sources[self.name]
        found = re.search(r"\bvoid\s+kernel_main\b", text)
        return found and line_in(self.sources, self.name, text.count("\n", 0, found.start()) + 1)
