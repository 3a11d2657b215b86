"""The two builds of a binary that the debugger reads. Each is made when it is first needed."""

import functools
import io
import weakref
from collections import Counter
from collections.abc import Collection

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from komorebi import _card
from komorebi._debugging import rebuild
from komorebi._debugging.source_map import SourceMap
from komorebi._findings import SourceLine
from komorebi._toolchain.binary import Binary, KernelBinary
from komorebi._toolchain.elf import DamagedImage, ElfFile

_Symbols = dict[tuple[str, str, int], tuple[int, int]]
_made: "weakref.WeakKeyDictionary[Binary, Builds]" = weakref.WeakKeyDictionary()


def builds_of(binary: Binary) -> "Builds":
    if binary not in _made:
        _made[binary] = Builds(weakref.proxy(binary), isinstance(binary, KernelBinary))
    return _made[binary]


class Builds:
    def __init__(self, binary: Binary, is_kernel: bool) -> None:
        self._binary = binary
        self._is_kernel = is_kernel

    @functools.cached_property
    def real(self) -> SourceMap:
        """Of the code that ran. It has lines alone if no build with variables has that code."""
        binary = self._binary
        file = self._built(twin=False)
        if file is None or file.section(".text").content != binary.code:
            file = ElfFile(binary.content, binary.name)
        return SourceMap(file, binary, is_twin=False)

    @functools.cached_property
    def twin(self) -> SourceMap | None:
        file = self._twin_file
        return SourceMap(file, self._binary, is_twin=True) if file else None

    @property
    def lines(self) -> Collection[SourceLine]:
        """Those that have code."""
        return (self.twin or self.real).lines

    def follow_twin(self, history: _card.History, track: int) -> _card.TwinPath | None:
        file, source = self._twin_file, self.twin
        if file is None or source is None:
            return None
        aliases: list[tuple[int, int, int]] = []
        functions: dict[int, int] = {}
        if self._is_kernel:
            base = rebuild.TWIN_LOCAL_BASE
            sections = [section for section in file.loaded if section.name != ".text"]
        else:
            base, sections = rebuild.TWIN_IMAGE_BASE, file.loaded
            writable = ElfFile(self._binary.content, self._binary.name).section(".data").address
            own = _symbols(file.content)
            for key, (real, size) in _symbols(self._binary.content).items():
                address, its_size = own.get(key, (None, None))
                if key[0] == "STT_FUNC" and address:
                    functions[real] = address
                elif real >= writable and address and its_size == size:
                    aliases.append((address, size, real))
                elif real >= writable:
                    return None  # the optimiser has reshaped a global that cores may share
        return _card.follow_twin(
            history,
            track,
            file.section(".text").content,
            source.code_base,
            file.entry,
            source.in_source.tobytes(),
            file.laid_out(sections, base),
            base,
            aliases,
            functions,
        )

    @functools.cached_property
    def _twin_file(self) -> ElfFile | None:
        # With -Ofast, the optimiser changes what floats come to.
        return None if "-Ofast" in self._binary.recipe.options else self._built(twin=True)

    def _built(self, twin: bool) -> ElfFile | None:
        elf = rebuild.with_variables(self._binary, twin)
        try:
            return ElfFile(elf, self._binary.name) if elf else None
        except DamagedImage:
            return None


def _symbols(elf: bytes) -> _Symbols:
    """The address and size of each function and global. Statics of one name are told by file."""
    found: _Symbols = {}
    files: Counter[str] = Counter()
    for table in ELFFile(io.BytesIO(elf)).iter_sections():
        for symbol in table.iter_symbols() if isinstance(table, SymbolTableSection) else ():
            kind, is_static = symbol["st_info"]["type"], symbol["st_info"]["bind"] == "STB_LOCAL"
            files[kind] += 1
            if kind in ("STT_FUNC", "STT_OBJECT"):
                key = kind, symbol.name, files["STT_FILE"] if is_static else 0
                found[key] = symbol["st_value"], symbol["st_size"]
    return found
