"""Building a program's kernels for its five CPUs, side by side."""

import contextlib
import hashlib
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from komorebi._base import chip, sources
from komorebi._base.formats import format_named
from komorebi._errors import ProgramError
from komorebi._findings import Finding, merged
from komorebi._programs.spec import ProgramSpec
from komorebi._toolchain import cache, diagnostics, includes, suspicions, tools
from komorebi._toolchain.binary import KernelBinary, TooManyGlobals, with_names
from komorebi._toolchain.compiler import Task
from komorebi._toolchain.elf import DamagedImage, ElfFile
from komorebi._toolchain.scratch import scratch_folder

_CPU_MACROS = {
    "reader": ("COMPILE_FOR_BRISC", "NOC_INDEX=0"),
    "writer": ("COMPILE_FOR_NCRISC", "NOC_INDEX=1"),
    "unpack": ("COMPILE_FOR_TRISC=0", "TRISC_UNPACK"),
    "math": ("COMPILE_FOR_TRISC=1", "TRISC_MATH"),
    "pack": ("COMPILE_FOR_TRISC=2", "TRISC_PACK"),
}
_NEEDS_STANDARD_LIBRARY = re.compile(r"error: .*('std'|'std::|undeclared identifier 'mem(cpy|set))")
_MOST_REMEMBERED = 200
# By key, and by the names that its findings give its files.
_remembered: dict[tuple[str, ...], KernelBinary] = {}


def for_program(program: ProgramSpec) -> dict[str, KernelBinary]:
    """By CPU; one with no kernel is left out."""
    files = sources.kernel_files(program.kernels)
    inputs = {path: _Inputs(path, program.include_paths) for path in set(files.values())}
    options = {kernel: _options(program, kernel) for kernel in files}
    jobs = []
    for cpu in chip.CPUS:
        kernel = cpu if cpu in chip.KERNELS else "compute"
        if kernel in files:
            jobs.append(_Job(program, cpu, kernel, inputs[files[kernel]], options[kernel]))
    if missing := [job for job in jobs if job.binary is None]:
        _run_together(missing)
    return {job.cpu: job.binary for job in jobs if job.binary}


def warnings_about(binaries: Mapping[str, KernelBinary]) -> list[Finding]:
    return merged(one for cpu, binary in binaries.items() for one in suspicions.about(binary, cpu))


def _run_together(jobs: list["_Job"]) -> None:
    with scratch_folder() as scratch, contextlib.ExitStack() as cleanup:
        turns = deque(job.steps(scratch / job.cpu, cleanup) for job in jobs)
        while turns:
            steps = turns.popleft()
            if next(steps, False):
                turns.append(steps)
        _require_built(jobs)


def _require_built(jobs: list["_Job"]) -> None:
    # A source that is built for several CPUs usually fails alike on each.
    texts = dict.fromkeys(text for job in jobs for text in job.problems.texts)
    findings = merged(finding for job in jobs for finding in job.problems.findings)
    if failed := dict.fromkeys(job.source.name for job in jobs if job.binary is None):
        heading = f"{' and '.join(failed)} {'do' if len(failed) > 1 else 'does'} not compile."
        raise ProgramError("\n\n".join([heading, *texts]), findings)


class _Inputs:
    """A source and its own headers, read once however many CPUs it is built for."""

    def __init__(self, source: Path, search: Sequence[Path]) -> None:
        self.source = source
        self.search = search
        self.files, digest = includes.survey(source, search)
        self.texts = {name: sources.as_text(content) for name, content in self.files.items()}
        self.digest = tools.identity() + digest

    def are_unchanged(self) -> bool:
        return includes.own_files(self.source, self.search) == self.files


class _Job:
    """One source for one CPU."""

    def __init__(
        self, program: ProgramSpec, cpu: str, kernel: str, inputs: _Inputs, options: list[str]
    ) -> None:
        self.cpu = cpu
        self.source = source = inputs.source
        self._inputs = inputs
        self._options = [*(f"-D{macro}" for macro in _CPU_MACROS[cpu]), *options]
        self._sources = dict(inputs.texts)
        compile_args = program.compile_args.get(kernel)
        self.problems = diagnostics.Problems(source, cpu, kernel, self._sources, compile_args)
        self._key = hashlib.sha256(inputs.digest + repr(self._options).encode()).hexdigest()
        self.binary = _remembered.get((self._key, *inputs.files))
        if self.binary is None and (elf := cache.fetch(self._key)):
            with contextlib.suppress(DamagedImage, TooManyGlobals):  # then it is built again
                self._remember(KernelBinary(elf, source.name, self._sources, cpu))

    def steps(self, scratch: Path, cleanup: contextlib.ExitStack) -> Iterator[bool]:
        """Yields each time that it has started a tool."""

        def start(arguments: list[str]) -> Task:
            task = tools.compiler().start(arguments, self.source.parent)
            cleanup.callback(task.end)
            return task

        scratch.mkdir()
        name = self.source.name
        options = [*self._options, *includes.search_options(self._inputs.search)]
        for extra in ([], ["-include", "komorebi/virtual/standard_library.h"]):
            compiler = start(tools.compile_arguments(name, [*options, *extra], scratch))
            yield True
            compiled = compiler.wait(name)
            if compiled.succeeded or not _NEEDS_STANDARD_LIBRARY.search(compiled.output):
                break
        if not compiled.succeeded:
            return self.problems.add_compiler_output(compiled.output)
        linker = start(tools.link_arguments(scratch))
        yield True
        if (linked := linker.wait(name)).succeeded:
            self._finish(scratch, compiled.output)
        elif "exceeds available address space" in linked.output:
            variables = ElfFile((scratch / "kernel.o").read_bytes(), name).variables()
            self.problems.add_too_many_globals(sum(variables.values()), variables)
        else:
            self.problems.add_linker_output(linked.output)

    def _finish(self, scratch: Path, warnings: str) -> None:
        elf = suspicions.with_warnings((scratch / "kernel.elf").read_bytes(), warnings)
        unforeseen = includes.files_read(scratch / "kernel.d") - self._inputs.files.keys()
        for name in unforeseen:  # such as by `#include SOME_MACRO`
            with contextlib.suppress(OSError):
                content = sources.read_source(self.source.parent / name)
                self._sources[name] = sources.as_text(content)
        try:
            self.binary = binary = KernelBinary(elf, self.source.name, self._sources, self.cpu)
        except TooManyGlobals as error:
            variables = ElfFile(elf, self.source.name).variables()
            return self.problems.add_too_many_globals(error.size, variables)
        # Cached only if the key covers every file that was read, as it was when it was read.
        if not unforeseen and self._inputs.are_unchanged():
            cache.store(self._key, with_names(elf, self._inputs.files))
            self._remember(binary)

    def _remember(self, binary: KernelBinary) -> None:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        self.binary = _remembered[self._key, *self._inputs.files] = binary


def _options(program: ProgramSpec, kernel: str) -> list[str]:
    letters = {b.index: chr(ord("0") + format_named(b.format).code) for b in program.buffers}
    formats = "".join(letters.get(index, "~") for index in range(chip.PROGRAM_BUFFERS))
    compile_args = ",".join(f"{word}u" for word in program.compile_args.get(kernel, []))
    macros = [
        f'KM_BUFFER_FORMATS="{formats}"',
        f"KERNEL_COMPILE_TIME_ARGS={compile_args}",
        *(f"{name}={value}" for name, value in program.defines.items()),
    ]
    if kernel == "compute":
        compute = program.compute
        macros += [
            f"KM_MATH_FIDELITY={compute.math_fidelity}",
            f"KM_FP32_DEST={compute.fp32_dest_acc_en:d}",
            f"KM_DST_FULL_SYNC={compute.dst_full_sync_en:d}",
            f"KM_MATH_APPROX={compute.math_approx_mode:d}",
        ]
    return [
        f"-{program.opt.get(kernel, 'O2')}",
        *(f"-D{macro}" for macro in macros),
    ]
