"""A program as tt-metal is given it, and its compiler's complaints as the learner is."""

import contextlib
import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from komorebi._attached.process import gist
from komorebi._attached.ttnn_child import mailbox
from komorebi._backend import Settings
from komorebi._base import chip, sources
from komorebi._errors import KomorebiError, ProgramError
from komorebi._programs import l1
from komorebi._programs.buffers import Buffer
from komorebi._programs.spec import Part, ProgramSpec, common_words
from komorebi._toolchain import cache, includes, tools
from komorebi._toolchain.names import macros as name_macros
from komorebi._tracing.recording import TracedBuffer, TracedPart

# A simulated second takes hours, so a deadline also passes this long after it is due on the wall.
WALL_GRACE_SECONDS = 30.0
# ttnn has no float16, but movers only copy the bits.
_TTNN_TYPES = {"bfp8_b": "bfloat8_b", "bfp4_b": "bfloat4_b", "float16": "uint16"}
_COMPLAINT = re.compile(r"(\S[^\n:]*):(\d+):(\d+): (?:fatal )?error: (.*)")
_UNDEFINED = re.compile(r"undefined reference to [`'](.*)'")
_PRINT = re.compile(r"^[^/\n]*\b(DPRINT|DEVICE_PRINT)\w*\s*\(", re.MULTILINE)
_STARTUP = re.compile(rb"(hw_startup|_init|_init_common)\s*[<(]")
_MOST_ERRORS = 5


class Kernels:
    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = [_PartKernels(*part) for part in parts]
        self.sources = {name: text for part in self._parts for name, text in part.sources.items()}
        self.prints = any(part.prints for part in self._parts)

    def traced(self, plan: l1.Plan) -> tuple[TracedPart, ...]:
        return tuple(
            TracedPart(part.program.name, (*part.cores,), part.by_cpu, buffers)
            for part, buffers in zip(self._parts, plan.buffers, strict=True)
        )

    def described(self, settings: Settings, plan: l1.Plan, nocs: chip.Nocs) -> dict[str, Any]:
        """What the child's `load` takes, but for the tensors."""
        address = plan.data_base - mailbox.BYTES
        macros = {
            "KM_MAILBOX": address,
            "KM_TRACED_COMMANDS": f"{settings.trace}u",
            "KM_PLAIN": int(settings.plain),
            "KM_NOC_XS": ",".join(str(nocs.noc_xy[x, 0][0]) for x in range(chip.COLUMNS)),
            "KM_NOC_YS": ",".join(str(nocs.noc_xy[0, y][1]) for y in range(chip.ROWS)),
        }
        # tt-metal places the buffers itself. Given in this order, they lie where the plan has them.
        users = l1.users_of([part.program.buffers for part in self._parts])
        return {
            "cores": list(settings.cores),
            "mailbox": address,
            "parts": [
                part.described(settings, buffers, macros)
                for part, buffers in zip(self._parts, plan.buffers, strict=True)
            ],
            "buffers": [
                {
                    "size": buffer.page_bytes * buffer.pages,
                    "uses": [
                        (one.index, _TTNN_TYPES.get(one.format, one.format), one.page_bytes)
                        for one in users
                        if buffer in (one, one.on)
                    ],
                    "cores": [core for number in numbers for core in self._parts[number].cores],
                    "below_top": buffer.on and chip.L1_BYTES - buffer.on.address,
                }
                for buffer, numbers in users.items()
                if not isinstance(buffer.on, Buffer)
            ],
            "plain": settings.plain,
            "traced": settings.trace,
            "depth": settings.depth,
            "one_at_a_time": list(settings.one_at_a_time),
            "deadline": _cycles(settings.deadline),
            "wait_limit": _cycles(settings.wait),
            "idle_limit": _cycles(settings.idle),
            "wall_limit": settings.deadline and settings.deadline + WALL_GRACE_SECONDS,
        }

    def error_for(self, output: str) -> ProgramError:
        texts: dict[str, None] = {}
        for file, line, column, text in _COMPLAINT.findall(output):
            name = re.sub(r".*/links/\w+/(source/|search\d+/|(?=komorebi/))", "", file)
            lines = self.sources.get(name, "").split("\n")
            quoted = (
                lines[int(line) - 1] if name in self.sources and int(line) <= len(lines) else ""
            )
            row = f"{name}:{line}:{column}: error: {text.replace('km_kernel_main', 'kernel_main')}"
            texts[row + (quoted and f"\n  {line:>5} | {quoted[:200]}")] = None
        for symbol in _UNDEFINED.findall(output):
            texts[f"`{symbol.replace('km_kernel_main', 'kernel_main')}` is never defined"] = None
        if not texts:
            return ProgramError(f"tt-metal refused the program:{gist(output, 12)}")
        heading = "Tenstorrent's compiler does not accept the kernels."
        return ProgramError("\n\n".join([heading, *list(texts)[:_MOST_ERRORS]]))


class _PartKernels:
    def __init__(self, program: ProgramSpec, cores: Sequence[int]) -> None:
        self.program = program
        self.cores = cores
        self.files = sources.kernel_files(program.kernels)
        self._own = {
            role: includes.own_files(path, program.include_paths)
            for role, path in self.files.items()
        }
        self.sources = {
            name: sources.as_text(content)
            for files in self._own.values()
            for name, content in files.items()
        }
        self.by_cpu = {
            cpu: self.files[role].name
            for cpu in chip.CPUS
            if (role := cpu if cpu in chip.KERNELS else "compute") in self.files
        }
        self.prints = any(_PRINT.search(text) for text in self.sources.values())
        computes = any(_STARTUP.search(code) for code in self._own.get("compute", {}).values())
        if computes and any(buffer.format == "float16" for buffer in program.buffers):
            raise ProgramError(
                "ttnn has no float16, so on an attached card a program that computes cannot have a "
                "float16 buffer. Use bfloat16."
            )

    def described(
        self, settings: Settings, buffers: Sequence[TracedBuffer], shared: Mapping[str, object]
    ) -> dict[str, Any]:
        cpus = [chip.CPUS.index(cpu) for cpu in self.by_cpu]
        rows = (f"KM_BUFFER({b.index},{b.address},{b.page_bytes},{b.pages})" for b in buffers)
        macros = {
            **shared,
            "KM_FIRST_CPU": cpus[0],
            "KM_BUFFERS": " ".join(rows),
            "KM_BUFFER_MASK": f"{sum(1 << buffer.index for buffer in buffers)}ull",
        }
        return {
            "cores": list(self.cores),
            "cpus": cpus,
            "kernels": [self._kernel(role, settings, buffers, macros) for role in self.files],
            # tt-metal puts buffer tables or code where the undeclared ones would be.
            "semaphores": [*self.program.semaphores, *[0] * chip.SEMAPHORES][: chip.SEMAPHORES],
            "compute": asdict(self.program.compute),
        }

    def _kernel(
        self,
        role: str,
        settings: Settings,
        buffers: Sequence[TracedBuffer],
        macros: Mapping[str, object],
    ) -> dict[str, Any]:
        program, path = self.program, self.files[role]
        position = chip.KERNELS.index(role)
        searched = {f"search{n}": folder for n, folder in enumerate(program.include_paths)}
        folders = {"source": path.parent, **searched}
        links = _linked({"komorebi": tools.INCLUDE / "komorebi", **folders})
        # tt-metal knows a kernel by this text, so it must change with all that the binary does.
        inputs = sorted(self._own[role].items()), program.compute if role == "compute" else None
        named = name_macros.for_kernel(
            program, role, map(sources.as_text, self._own[role].values())
        )
        lines = [
            f"// {hashlib.sha256(tools.identity() + repr(inputs).encode()).hexdigest()}",
            *(f"#define {name} {value}" for name, value in macros.items()),
            '#include "komorebi/attached/prelude.h"',
            f"static_assert(sizeof(km::attached::Mailbox) == {mailbox.BYTES});",
            *(
                f"static_assert(offsetof(km::attached::Mailbox, {member}) == {offset});"
                for member, offset in mailbox.OFFSETS.items()
            ),
            *(f"#define {name} {value}\n" for name, value in program.defines.items()),
            *(f"#define {name} {value}" for name, value in named.items()),
            *([f'#include "{name_macros.HEADER}"'] if named else []),
            f'#include "source/{path.name}"',
            "#undef kernel_main",
            "",
        ]
        return {
            "role": role,
            "source": "\n".join(lines),
            "include_paths": [str(links), *(str(links / name) for name in folders)],
            "compile_args": list(program.compile_args.get(role, ())),
            "common_args": common_words(program, role, buffers),
            "arguments": {
                core: words[position]
                for core, words in settings.arguments.items()
                if words[position] and core in self.cores
            },
            "opt": program.opt.get(role),
        }


def _cycles(seconds: float) -> int:
    """0 is no limit. A kernel multiplies a limit, and that must fit 64 bits."""
    count = seconds * 1e6 * chip.CYCLES_PER_MICROSECOND
    return max(1, round(count)) if 0 < count < 2**52 else 0


def _linked(targets: Mapping[str, Path]) -> Path:
    """A folder of links. It hides our api/ from Tenstorrent's compiler, and keeps the learner's
    folder names out of the command line that tt-metal gives to a shell."""
    name = hashlib.sha256(os.fsencode(repr(sorted(targets.items())))).hexdigest()[:24]
    folder = cache.folder().absolute().parent / "links" / name
    try:
        if not re.fullmatch(r"[\w./+-]+", str(folder)):
            raise OSError("tt-metal cannot use a path with spaces or punctuation")
        folder.mkdir(parents=True, exist_ok=True)
        for link, target in targets.items():
            with contextlib.suppress(FileExistsError):
                (folder / link).symlink_to(target)
    except OSError as error:
        raise KomorebiError(
            f"Kernels for the attached card are built from {folder.parent}, but: {error}. "
            "Set KM_CACHE_DIR to another folder."
        ) from None
    return folder
