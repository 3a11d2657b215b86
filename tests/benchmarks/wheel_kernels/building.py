"""Building a kernel under a guess, with the toolchain's own commands."""

import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import komorebi as km
from komorebi._base import chip
from komorebi._programs.program import spec_of, with_arguments
from komorebi._toolchain import build, diagnostics, includes, tools
from komorebi._toolchain.binary import KernelBinary, TooManyGlobals

_BUFFERS = [km.Buffer(index, "bfloat16", 2048, 2) for index in range(chip.PROGRAM_BUFFERS)]
_CPUS = {"reader": ["reader"], "writer": ["writer"], "compute": ["math", "unpack", "pack"]}


class Error(NamedTuple):
    text: str
    notes: str = ""
    places: tuple[tuple[str, int], ...] = ()
    """Its lines in the kernel's own files, innermost first."""


@dataclass
class _Tensor:
    """One tile, with all that a `Program` asks of a tensor."""

    in_l1: bool
    dtype = "bfloat16"
    address = 1 << 20

    def accessor_args(self):
        return [1, 2048, 1, 1, 1, 1, 0] if self.in_l1 else [2, 2048]


class Builder:
    """`depth` is "syntax", "link", or "load", which goes the whole way of a `session.load`.

    The first two save most of the time by precompiling the standard headers once for all kernels.
    """

    def __init__(self, depth, scratch):
        self._depth, self._scratch = depth, scratch
        self._precompiled = scratch / "standard.pch"
        on_demand = (tools.INCLUDE / includes.ON_DEMAND[1]).read_text()
        (scratch / "standard.h").write_text("\n".join(re.findall(r"#include <.*>", on_demand)))
        arguments = tools.precompile_arguments(["-O2"], self._precompiled)
        first = arguments.index("-include")
        arguments[first + 1] = str(scratch / "standard.h")
        built = tools.run(arguments, scratch, "standard.h")
        assert built.succeeded, built.output

    def errors(self, kernel, guess):
        """Those of the first CPU for which it does not build."""
        try:
            spec = self._spec(kernel, guess)
            for role in kernel.roles:
                for cpu in _CPUS[role]:
                    options = build.options_for(spec, cpu, kernel.texts.values())
                    if errors := self._errors_on(cpu, kernel, options):
                        return errors
            if self._depth == "load":
                build.for_program(spec)
        except (km.ProgramError, ValueError) as error:
            return [Error(" ".join(str(error).split())[:300])]
        return []

    def _spec(self, kernel, guess):
        tensor = _Tensor(guess.tensors_in_l1)
        values = {"dfb": None, "scratch": None, "sem": 0, "tensor": tensor, "tensors": [tensor] * 2}
        bindings = {}
        for number, (name, kind) in enumerate(guess.bindings.items()):
            bindings[name] = number % len(_BUFFERS) if values[kind] is None else values[kind]
        program = km.Program(
            kernel.name,
            dict.fromkeys(kernel.roles, kernel.path),
            _BUFFERS,
            compile_args=dict.fromkeys(kernel.roles, (*guess.words, guess.named)),
            bindings=dict.fromkeys(kernel.roles, bindings),
            compute={"fp32_dest_acc_en": guess.fp32_dest},
            defines=guess.defines,
            semaphores=[0],
            include_paths=kernel.search,
        )
        args = {0: dict.fromkeys(kernel.roles, dict.fromkeys(guess.at_run_time, 1))}
        return with_arguments(spec_of(program), args, [0])[0]

    def _errors_on(self, cpu, kernel, options):
        options = [
            *options,
            *includes.search_options(kernel.search),
            *includes.ON_DEMAND,
            *("-include-pch", str(self._precompiled), "-ferror-limit=60"),
            *(["-fsyntax-only"] if self._depth == "syntax" else []),
        ]
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            scratch, name = Path(folder), kernel.path.name
            arguments = tools.compile_arguments(name, options, scratch)
            built = tools.run(arguments, kernel.path.parent, name)
            if not built.succeeded and includes.SFPI in includes.wanted(built.output):
                arguments = tools.compile_arguments(name, [*options, *includes.SFPI], scratch)
                built = tools.run(arguments, kernel.path.parent, name)
            if not built.succeeded:
                messages = diagnostics.messages_in(built.output, "error")
                return [_error(one, kernel) for one in messages] or [Error(built.output[:300])]
            if self._depth == "syntax":
                return []
            linked = tools.run(tools.link_arguments(scratch), scratch, name)
            if not linked.succeeded:
                found = re.findall(r"error: (.*)", linked.output)
                return [Error(text) for text in found or [linked.output[:300]]]
            try:
                KernelBinary((scratch / "kernel.elf").read_bytes(), name, kernel.texts, cpu)
            except TooManyGlobals:
                return [Error("the globals do not fit in local memory")]
        return []


def _error(message, kernel):
    trail = [message, *message.notes]
    files = [(os.path.normpath(one.file), one.line) for one in trail]
    places = tuple(place for place in files if place[0] in kernel.texts)
    return Error(message.text, " ".join(note.text for note in message.notes), places)
