"""A program for a kernel whose host is not at hand, so that an editor can check its text."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from komorebi._base import chip
from komorebi._programs.buffers import Buffer
from komorebi._programs.names import BoundScratch, BoundTensor, Names
from komorebi._programs.program import Program, spec_of
from komorebi._programs.spec import ProgramSpec
from komorebi._toolchain.names.macros import uses_in

_WORD = 2  # as a tensor's first word, it stands for DRAM
_WORDS = 128
_NAMED_WORD = re.compile(r'get_named_c\w+\(\s*"(\w+)"')
_OPTIONAL = re.compile(r'(\w+)::get_token_if_present\s*<\s*"(\w+)"')
_TENSOR_LIST = re.compile(r"(?:accessors|decltype)\s*\(\s*tensor::(\w+)\s*\)")
_NOT_GIVEN = ("", "get_token_if_present", "AccessPattern", "STRIDED", "ALL", "BLOCKED", "UNKNOWN")


def program_for(
    source: Path, kernel: str, texts: Collection[str], defines: Mapping[str, str]
) -> ProgramSpec:
    """It has every buffer, and gives every name that the texts mention."""
    uses, text = uses_in(texts), "\n".join(texts)
    mentioned = sorted({*uses.names, *_OPTIONAL.findall(text)})

    def named(space: str) -> list[str]:
        found = [name for home, name in mentioned if home == space and name not in _NOT_GIVEN]
        return [] if space in uses.own else found

    buffers = [Buffer(index, "bfloat16", 2048, 2) for index in range(chip.PROGRAM_BUFFERS)]
    parameters = [*uses.entry.fixed, *uses.entry.given] if uses.entry else []
    lists = dict.fromkeys(_TENSOR_LIST.findall(text), ("km_member",))
    tensors = [name for name in named("tensor") if name not in lists] + ["km_member"] * bool(lists)
    names = Names(
        compile_args=dict.fromkeys(
            [*named("args"), *_NAMED_WORD.findall(text), *parameters], _WORD
        ),
        compile_varargs=_WORDS,
        buffers={name: buffers[at % len(buffers)] for at, name in enumerate(named("dfb"))},
        tensors=dict.fromkeys(tensors, BoundTensor(0, 0, "bfloat16")),
        tensor_lists=lists,
        semaphores=dict.fromkeys(named("sem"), 0),
        scratch=dict.fromkeys(named("scratch"), BoundScratch(buffers[0], 0)),
    )
    words = {kernel: [_WORD] * _WORDS}
    program = Program(source.name, {kernel: source}, buffers, compile_args=words, defines=defines)
    return replace(spec_of(program), names={kernel: names})
