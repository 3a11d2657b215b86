"""Warnings about a kernel that has built: what a card would refuse, and polls that cannot end."""

import functools
import re
from collections.abc import Iterator

import numpy as np

from komorebi._base import chip, rules
from komorebi._findings import Finding, SourceLine, merged
from komorebi._toolchain import diagnostics
from komorebi._toolchain.binary import KernelBinary

# The compiler's warnings follow the image, so that the cache keeps the two together.
_SEPARATOR = b"\0km:warnings\0"
_MOST_WARNING_BYTES = 100_000

# As komorebi/virtual/lacking.h and api/debug/assert.h word them.
_MARKED = re.compile(
    r"\"?'(?P<name>[^'<]+).*' is deprecated: km:(?P<rule>[\w-]+) ?(?P<instead>[^\"]*)"
)
_MESSAGES = {
    "removed-call": "ttnn 0.81.1 has no `{name}`. In its place use {instead}.",
    "not-in-compute": "Only the reader and the writer have `{name}`. In its place use {instead}.",
    "assert-side-effect": "This condition changes a variable. A card would not evaluate it, so "
    "the virtual card does not either: nothing is changed, and nothing is checked.",
}
_GUARD_OF_STATIC = re.compile(rb"\0(_ZGVZ[\w$]+)")
_DYNAMIC = "{} gets its first value from code that has to run, and not from a constant."

_LOOP_TEST = re.compile(r"\b(?:while\s*\(|for\s*\([^;]*;)([^;{]*)")
_EXIT_TEST = re.compile(r"\bif\s*\((.*)\)\s*\{?\s*(?:break|return)\b")
_READS_MEMORY = re.compile(r"(?:^|[(!=<>&|])\s*\*|\[|->|\b(?!get_)\w+\s*\(")
_LINES_OF_LOOP = 5


def with_warnings(elf: bytes, compiler_output: str) -> bytes:
    if not compiler_output:
        return elf
    return elf + _SEPARATOR + compiler_output.encode()[:_MOST_WARNING_BYTES]


@functools.lru_cache(maxsize=200)
def about(binary: KernelBinary, cpu: str) -> list[Finding]:
    suspicions = [
        *_from_compiler(binary),
        *_dynamic_statics(binary),
        *_crowded_globals(binary, cpu),
        *_hoisted_polls(binary),
    ]
    return merged(
        rules.finding(rule, message, "warning", where=where or binary.main_line(), cpu=cpu)
        for rule, message, where in suspicions
    )


_Suspicion = tuple[str, str, SourceLine | None]


def _from_compiler(binary: KernelBinary) -> Iterator[_Suspicion]:
    output = binary.content.partition(_SEPARATOR)[2].partition(b"\0")[0].decode(errors="replace")
    for warning in diagnostics.messages_in(output, "warning"):
        trail = [warning, *reversed(warning.included_from)]
        where = next(filter(None, (binary.own_line(one.file, one.line) for one in trail)), None)
        if (marked := _MARKED.match(warning.text)) and marked["rule"] in _MESSAGES:
            yield marked["rule"], _MESSAGES[marked["rule"]].format(**marked.groupdict()), where
        elif "requires a global constructor" in warning.text:
            yield "dynamic-initialiser", _DYNAMIC.format("This global variable"), where


def _dynamic_statics(binary: KernelBinary) -> Iterator[_Suspicion]:
    """Inside a function, each has a guard variable that says whether its code has run."""
    for guard in _GUARD_OF_STATIC.findall(binary.content):
        name = diagnostics.plain_name(guard.decode())
        declaration = rf"\bstatic\b(?:[^;{{}}=]|=[^;]*?,){{0,200}}?\b{name}\b(?=\s*[=({{\[;,])"
        where = diagnostics.first_match(declaration, binary.sources)
        yield "dynamic-initialiser", _DYNAMIC.format(f"The static variable `{name}`"), where


def _crowded_globals(binary: KernelBinary, cpu: str) -> Iterator[_Suspicion]:
    room = chip.LOCAL_BYTES[cpu] - chip.FIRMWARE_BYTES[cpu]
    if len(binary.globals) + chip.LEAST_STACK_BYTES > room:
        largest, where = diagnostics.largest_variable(binary.variables(), binary.sources)
        message = (
            f"This kernel's globals and constants take {len(binary.globals):,} bytes. On a card "
            f"tt-metal's firmware leaves {room:,}, of which the stack needs at least "
            f"{chip.LEAST_STACK_BYTES}. {largest}"
        )
        yield "local-memory", message, where


def _hoisted_polls(binary: KernelBinary) -> Iterator[_Suspicion]:
    """With its load moved out, what is left of a poll is an instruction that jumps to itself."""
    words = np.frombuffer(binary.code, "<u4", len(binary.code) // 4)
    jumps_to_itself = (words == 0x6F) | (words & 0xFE000FFF == 0x63)
    for index in np.flatnonzero(jumps_to_itself).tolist():
        for where in binary.lines_of([chip.L1_RESERVED_BYTES + 4 * index])[:1]:
            if _tests_memory(binary.sources[where.file], where.line):
                message = (
                    "The compiler tests this loop's condition once and never again, since nothing "
                    "tells it that the memory can change. Unless the first test ends the loop, "
                    "it never ends."
                )
                yield "poll-not-volatile", message, where


def _tests_memory(source: str, line: int) -> bool:
    """Whether the loop at this line is a poll, and is not meant to be endless."""
    lines = [text[:200] for text in source.split("\n")[: line - 1 + _LINES_OF_LOOP]]
    loop = " ".join(lines[line - 1 :])
    head = _LOOP_TEST.search(loop)
    is_open = head is None or head[1].strip(" )") in ("", "true", "1")
    test = _EXIT_TEST.search(loop) if is_open else head
    if test is None:
        return False
    around = " ".join(lines[-2 * _LINES_OF_LOOP :])
    names = "|".join(re.findall(r"[A-Za-z_]\w*", test[1]))
    is_reference = re.search(rf"\w\s*&\s*(?:{names})\s*=[^=]", source)
    refreshed = re.findall(rf"[{{;)]\s*(?:{names})\s*=([^=;][^;]*)", around)
    return bool(is_reference) or any(map(_READS_MEMORY.search, [test[1], *refreshed]))
