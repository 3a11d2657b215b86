"""From an instruction's address to its source lines, by DWARF 4."""

import bisect
import contextlib
import io
import os
from collections.abc import Iterator
from typing import Any

from elftools.elf.elffile import ELFFile

from komorebi._base import chip

_Frame = tuple[str, int]


class LineTable:
    def __init__(self, elf: bytes) -> None:
        self._rows: list[tuple[int, _Frame | None]] = []
        # Each stretch of inlined code and the call that it replaced, outer ones first.
        self._inlined: list[tuple[int, int, _Frame]] = []
        self._known: dict[int, list[_Frame]] = {}
        # A kernel can write into these sections, and pyelftools then fails in many ways. Its
        # mistakes are still reported, with the lines that could be read.
        with contextlib.suppress(Exception):
            self._read(ELFFile(io.BytesIO(elf)).get_dwarf_info())
        self._rows.sort(key=lambda row: (row[0], row[1] is not None))

    def _read(self, dwarf: Any) -> None:
        for unit in dwarf.iter_CUs():
            program = dwarf.line_program_for_CU(unit)
            files = file_names(program.header)
            self._read_rows(program, files)
            for entry in unit.iter_DIEs():
                if entry.tag == "DW_TAG_inlined_subroutine":
                    file, line = (_value(entry, f"DW_AT_call_{part}") for part in ("file", "line"))
                    self._inlined += [
                        (begin, end, (files[file], line))
                        for begin, end in stretches(dwarf, unit, entry)
                        if begin >= chip.L1_RESERVED_BYTES
                    ]

    def _read_rows(self, program: Any, files: list[str]) -> None:
        starts_sequence, dropped = True, False
        last_lines: dict[str, int] = {}
        for state in (entry.state for entry in program.get_entries() if entry.state):
            if starts_sequence:  # functions that the linker dropped are left at address 0
                dropped = state.address < chip.L1_RESERVED_BYTES
            starts_sequence = state.end_sequence
            file = files[state.file]
            # Code that belongs to no one line counts as the line before it.
            last_lines[file] = state.line or last_lines.get(file, 0)
            if not dropped:
                frame = None if state.end_sequence else (file, last_lines[file])
                self._rows.append((state.address, frame))

    def frames(self, address: int) -> list[_Frame]:
        """Innermost first; none for code without debugging information."""
        if address not in self._known:
            after = bisect.bisect_right(self._rows, address, key=lambda row: row[0])
            own = self._rows[after - 1][1] if after else None
            calls = [call for begin, end, call in self._inlined if begin <= address < end]
            self._known[address] = [own, *reversed(calls)] if own else []
        return self._known[address]


def _value(entry: Any, attribute: str) -> Any:
    return entry.attributes[attribute].value if attribute in entry.attributes else 0


def file_names(header: Any) -> list[str]:
    folders = [b".", *header["include_directory"]]
    paths = (folders[file.dir_index] + b"/" + file.name for file in header["file_entry"])
    absolute = (file.name if file.name.startswith(b"/") else None for file in header["file_entry"])
    names = (whole or joined for whole, joined in zip(absolute, paths, strict=True))
    return ["", *(os.path.normpath(os.fsdecode(name)) for name in names)]


def stretches(dwarf: Any, unit: Any, entry: Any) -> Iterator[tuple[int, int]]:
    if "DW_AT_ranges" not in entry.attributes:
        begin = _value(entry, "DW_AT_low_pc")
        yield begin, begin + _value(entry, "DW_AT_high_pc")
        return
    base = _value(unit.get_top_DIE(), "DW_AT_low_pc")
    for item in dwarf.range_lists().get_range_list_at_offset(_value(entry, "DW_AT_ranges"), unit):
        if hasattr(item, "base_address"):
            base = item.base_address
        else:
            yield base + item.begin_offset, base + item.end_offset
