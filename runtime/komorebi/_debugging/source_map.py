"""From each instruction of a build to the learner's lines and scopes, by DWARF 4."""

import contextlib
import functools
import io
import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from elftools.elf.elffile import ELFFile
from numpy.typing import NDArray

from komorebi._debugging.entries import Entry, holder_of, name_of, qualified_name_of, value_of
from komorebi._findings import SourceLine, line_in
from komorebi._toolchain import lines
from komorebi._toolchain.binary import Binary
from komorebi._toolchain.elf import ElfFile

# km::debug::InSource
_IN_SOURCE = np.dtype(
    [("line", "u4"), ("level", "u1"), ("is_own", "u1"), ("is_entry", "u1"), ("may_stop", "u1")]
)
_FUNCTIONS = ("DW_TAG_subprogram", "DW_TAG_inlined_subroutine")


@dataclass(eq=False)
class Scope:
    """A function, an inlined call or a block. Those inside it are numbered up to `last`."""

    entry: Entry
    parent: "Scope | None"
    number: int
    start: int
    call: SourceLine | None  # of an inlined one, if the learner wrote it
    last: int = 0

    @property
    def is_function(self) -> bool:
        return self.entry.tag in _FUNCTIONS

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent


class Spot(NamedTuple):
    """A line in one of the learner's functions, and the innermost scope there."""

    line: SourceLine
    scope: Scope

    @property
    def function(self) -> str:
        name = name_of(next(one for one in self.scope.outwards() if one.is_function).entry)
        if "km::detail" in name:  # a template's arguments that the learner never wrote
            name = name.partition("<")[0]
        return "lambda" if name.startswith("operator()") else name


class SourceMap:
    """`in_source`, `scope_numbers` and `line_numbers` have an item for each instruction."""

    def __init__(self, file: ElfFile, binary: Binary, is_twin: bool) -> None:
        text = file.section(".text")
        self.code_base = text.address
        self._is_twin = is_twin
        self._globals: list[Entry] = []
        self.lines: dict[SourceLine, int] = {}  # the learner's that have code, numbered from 1
        self._binary = binary
        self._files: dict[int, list[str]] = {}
        self._scopes: list[Scope] = []
        count = text.size // 4
        self.scope_numbers = np.full(count, -1, np.int32)
        self.line_numbers = np.zeros(count, np.int32)
        self.in_source = np.zeros(count, _IN_SOURCE)
        self._rows: list[SourceLine | None] = [None] * count
        # A kernel can write into these sections, and pyelftools then fails in many ways.
        with contextlib.suppress(Exception):
            self.dwarf: Any = ELFFile(io.BytesIO(file.content)).get_dwarf_info()
            for unit in self.dwarf.iter_CUs():
                self._read(unit)
        self._number_lines()

    def index_of(self, addresses: Any) -> Any:
        """One that is past the code counts as the last."""
        return np.minimum((addresses - self.code_base) // 4, len(self._rows) - 1)

    def spots(self, address: int) -> list[Spot]:
        """Through inlining, innermost first."""
        index = self.index_of(address)
        if self.scope_numbers[index] < 0:
            return []
        spots, line = [], self._rows[index]
        innermost: Scope | None = self._scopes[self.scope_numbers[index]]
        for scope in self._scopes[self.scope_numbers[index]].outwards():
            if scope.is_function:
                if line and innermost:
                    spots.append(Spot(line, innermost))
                line, innermost = scope.call, scope.parent
        return spots

    def declaration(self, entry: Entry) -> SourceLine | None:
        """None unless the learner wrote it."""
        holder = holder_of(entry, "DW_AT_decl_file")
        file, line = (value_of(entry, f"DW_AT_decl_{part}", 0) for part in ("file", "line"))
        return self._own_line(holder.cu, file, line) if holder else None

    @functools.cached_property
    def globals(self) -> dict[str, Entry]:
        """Those that share a name are told apart by their namespaces, or else by their files."""
        names = [name_of(entry) for entry in self._globals]
        for longer in (qualified_name_of, self._name_with_file):
            counts = Counter(names)
            pairs = zip(names, self._globals, strict=True)
            names = [longer(entry) if counts[name] > 1 else name for name, entry in pairs]
        return dict(zip(names, self._globals, strict=True))

    def _name_with_file(self, entry: Entry) -> str:
        return f"{name_of(entry.cu.get_top_DIE()).removeprefix('./')}::{qualified_name_of(entry)}"

    def holds(self, scope: Scope, addresses: NDArray[np.uint32]) -> NDArray[np.bool_]:
        numbers = self.scope_numbers[self.index_of(addresses)]
        return np.asarray((numbers >= scope.number) & (numbers <= scope.last))

    def _own_line(self, unit: Any, file: int, line: int) -> SourceLine | None:
        name, sources = self._files[unit.cu_offset][file], self._binary.sources
        return line_in(sources, name, line) if line and name in sources else None

    def _part(self, begin: int, end: int) -> slice:
        return slice(max(0, begin - self.code_base) // 4, max(0, end - self.code_base) // 4)

    def _read(self, unit: Any) -> None:
        program = self.dwarf.line_program_for_CU(unit)
        self._files[unit.cu_offset] = lines.file_names(program.header)
        self._read_rows(unit, [entry.state for entry in program.get_entries() if entry.state])
        self._walk(unit.get_top_DIE(), None)

    def _read_rows(self, unit: Any, rows: list[Any]) -> None:
        known: dict[tuple[int, int], SourceLine | None] = {}
        last_lines: dict[int, int] = {}
        starts_sequence, dropped = True, False
        self._prologue_ends = [row.address for row in rows if row.prologue_end]
        for row, after in itertools.pairwise(rows):
            if starts_sequence:  # functions that the linker dropped are left at address 0
                dropped = row.address < self.code_base
            starts_sequence = row.end_sequence
            # Code that belongs to no one line counts as the line before it.
            key = row.file, row.line or last_lines.get(row.file, 0)
            last_lines[row.file] = key[1]
            if not (dropped or row.end_sequence):
                if key not in known:
                    known[key] = self._own_line(unit, *key)
                part = self._part(row.address, after.address)
                self._rows[part] = [known[key]] * len(self._rows[part])
                self.in_source["may_stop"][part] = bool(row.line and (row.is_stmt or self._is_twin))

    def _walk(self, parent: Entry, outer: Scope | None) -> None:
        for entry in parent.iter_children():
            if entry.tag == "DW_TAG_variable" and parent.tag in (
                "DW_TAG_compile_unit",
                "DW_TAG_namespace",
            ):
                if name_of(entry) and self.declaration(entry):
                    self._globals.append(entry)
            elif entry.tag in (*_FUNCTIONS, "DW_TAG_lexical_block"):
                self._add(entry, None if entry.tag == "DW_TAG_subprogram" else outer)
            elif entry.tag == "DW_TAG_namespace":
                self._walk(entry, None)

    def _add(self, entry: Entry, outer: Scope | None) -> None:
        stretches = list(lines.stretches(self.dwarf, entry.cu, entry))
        if not stretches or stretches[0][0] < self.code_base:
            return
        file, line = (value_of(entry, f"DW_AT_call_{part}", 0) for part in ("file", "line"))
        start = stretches[0][0]
        scope = Scope(entry, outer, len(self._scopes), start, self._own_line(entry.cu, file, line))
        self._scopes.append(scope)
        for stretch in stretches:
            self.scope_numbers[self._part(*stretch)] = scope.number
        if outer is None:
            # Its parameters are not in their places before this.
            body = (end for end in self._prologue_ends if start <= end < stretches[0][1])
            self.in_source["may_stop"][self._part(start, min(body, default=start))] = False
            self.in_source["is_entry"][self.index_of(start)] = True
        self._walk(entry, scope)
        scope.last = len(self._scopes) - 1

    def _number_lines(self) -> None:
        contexts: dict[tuple[SourceLine, ...], int] = {}
        known: dict[tuple[int, int], tuple[int, int, bool, int]] = {}
        found = []
        for index, (scope, row) in enumerate(
            zip(self.scope_numbers.tolist(), self._rows, strict=True)
        ):
            if (key := (scope, id(row))) not in known:
                own = tuple(spot.line for spot in self.spots(self.code_base + 4 * index))
                number = self.lines.setdefault(own[0], len(self.lines) + 1) if own else 0
                context = contexts.setdefault(own, len(contexts))
                known[key] = context, min(len(own), 255), row is not None, number
            found.append(known[key])
        columns = np.array(found).T
        for name, column in zip(("line", "level", "is_own"), columns, strict=False):
            self.in_source[name] = column
        self.line_numbers[:] = columns[3]
        self.in_source["is_entry"] &= self.in_source["level"] > 0
