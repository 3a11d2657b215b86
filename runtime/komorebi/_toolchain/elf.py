"""The sections and symbols of an ELF file, which may be damaged."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from komorebi._errors import ProgramError


class DamagedImage(ProgramError):
    """Its bytes are no program that the card could load."""

    @classmethod
    def of(cls, name: str, why: str) -> "DamagedImage":
        return cls(f"{name} compiled to an image that cannot be loaded: {why}.")


class Section(NamedTuple):
    name: str
    address: int
    size: int
    content: bytes  # none for a section of zeros


class ElfFile:
    """`loaded` is the sections that take memory on the card."""

    def __init__(self, content: bytes, name: str) -> None:
        self.content = content
        self._name = name
        with self._parsing():
            self._elf = ELFFile(io.BytesIO(content))
            self.entry: int = self._elf["e_entry"]
            self.loaded = list(self._loaded())

    def section(self, name: str) -> Section:
        for section in self.loaded:
            if section.name == name:
                return section
        raise DamagedImage.of(self._name, f"it has no {name} section")

    def laid_out(self, sections: Sequence[Section], base: int) -> bytes:
        """The memory from `base` on. Check their `span` first."""
        memory = bytearray(span(sections, base))
        for name, address, _, content in sections:
            if address < base:
                raise DamagedImage.of(self._name, f"its section {name!a} is outside the memory")
            memory[address - base : address - base + len(content)] = content
        return bytes(memory)

    def variables(self) -> dict[str, int]:
        """The bytes of each, by its symbol."""
        with self._parsing():
            return {
                symbol.name: symbol["st_size"]
                for table in self._elf.iter_sections()
                if isinstance(table, SymbolTableSection)
                for symbol in table.iter_symbols()
                if symbol["st_info"]["type"] == "STT_OBJECT" and "km_format" not in symbol.name
            }

    def _loaded(self) -> Iterator[Section]:
        for section in self._elf.iter_sections():
            if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and (size := section["sh_size"]):
                stored = 0 if section["sh_type"] == "SHT_NOBITS" else size
                content = self.content[section["sh_offset"] : section["sh_offset"] + stored]
                if len(content) != stored:
                    raise ValueError("it is cut short")
                yield Section(section.name, section["sh_addr"], size, content)

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # pyelftools trusts its input, and fails in many ways
            raise DamagedImage.of(self._name, str(error)[:200]) from None


def span(sections: Sequence[Section], base: int) -> int:
    """The bytes from `base` to the end of the last."""
    return max([base, *(section.address + section.size for section in sections)]) - base
