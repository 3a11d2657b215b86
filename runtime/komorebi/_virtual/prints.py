"""Formatting what kernels DPRINT."""

import itertools
import re
import string
import struct
import sys
from collections.abc import Iterable

import numpy as np

from komorebi._base import chip

_Value = tuple[int, int, str]  # an abi::PrintKind, its bits, its text
_UNSIGNED, _SIGNED, _FLOAT, _DOUBLE, _BOOL, _CHAR, _STRING, _POINTER, _SLICE = range(9)
# By abi::SliceShape::End.
_SLICE_ENDS = (
    "",
    "(the slice is full: take fewer values, or a larger TileSlice<bytes>)",
    "(math cannot see a buffer: print a TileSlice with DPRINT_UNPACK or DPRINT_PACK)",
    "(a TileSlice cannot show this buffer's format)",
)
_HUGE_WIDTH = re.compile(r"\d{4}")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Printer:
    """Prints whole lines, each tagged with its core and CPU."""

    def __init__(self) -> None:
        self._unfinished: dict[tuple[int, int], list[str]] = {}
        self._said_dropped = False

    def show(self, printed: Iterable[tuple[int, int, str, list[_Value]]]) -> None:
        lines = []
        for core, role, template, values in printed:
            *ends, rest = _formatted(template, values).split("\n")
            for end in ends:
                begun = self._unfinished.pop((core, role), ())
                lines.append(_tagged(core, role, "".join(begun) + end))
            if rest:
                self._unfinished.setdefault((core, role), []).append(rest)
        # A kernel can print what the terminal cannot show, which must not end its run.
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(end="".join(lines).encode(encoding, "backslashreplace").decode(encoding))

    def flush(self) -> None:
        if self._unfinished:
            self.show([(core, role, "\n", []) for core, role in self._unfinished])

    def say_dropped(self) -> None:
        if not self._said_dropped:
            self._said_dropped = True
            self.flush()
            print("[this run has printed so much that its further DPRINTs are not shown]")


def _tagged(core: int, role: int, line: str) -> str:
    return f"[core {core} {chip.CPUS[role]}] {_CONTROL.sub('?', line)}\n"


def _formatted(text: str, values: list[_Value]) -> str:
    in_turn = itertools.count()
    pieces = []
    try:
        for literal, name, spec, _ in string.Formatter().parse(text):
            pieces.append(literal)
            if name is not None:
                pieces.append(_shown(values[int(name) if name else next(in_turn)], spec or ""))
    except (ValueError, IndexError, OverflowError) as error:
        plain = ", ".join(_shown(value, "") for value in values)
        return f"(cannot format {text!r} with {plain or 'no values'}: {error})\n"
    return "".join(pieces)


def _slice(shape: int, words: str, spec: str) -> str:
    _, per_line, kind, end = shape.to_bytes(4, "little")
    numbers = [int(word) for word in words.split()]
    if kind == _SIGNED:
        numbers = [(bits - (bits >> 31 << 32)) % 2**64 for bits in numbers]
    shown = [_shown((kind % _SLICE, bits, ""), spec) for bits in numbers]
    step = per_line or len(shown) or 1
    lines = [" ".join(shown[at : at + step]) for at in range(0, len(shown), step)]
    lines += filter(None, _SLICE_ENDS[end : end + 1])
    return "".join(f"{line}\n" for line in lines) if per_line else " ".join(lines)


def _shown(value: _Value, spec: str) -> str:
    kind, bits, text = value
    if _HUGE_WIDTH.search(spec):
        raise ValueError("a width or precision must be under 1000")
    if kind == _SLICE:
        return _slice(bits >> 32, text, spec)
    as_number = spec[-1:] in tuple("bdoxX")
    if kind == _FLOAT:
        single = np.uint32(bits % 2**32).view(np.float32)
        # With no precision asked for, 0.1f should not show as 0.10000000149.
        return format(float(single if "." in spec else str(single)), spec)
    if kind == _DOUBLE:
        return format(struct.unpack("<d", bits.to_bytes(8, "little"))[0], spec)
    if kind == _STRING:
        return format(text, spec)
    if kind == _BOOL and not as_number:
        return format("true" if bits else "false", spec)
    if kind == _CHAR and not as_number:
        return format(chr(bits % 256), spec)
    if kind == _POINTER and not as_number:
        return format(hex(bits), spec)
    return format(bits - (bits >> 63 << 64) if kind == _SIGNED else bits, spec)
