"""Building a program's kernels for its five CPUs, side by side."""

import atexit
import contextlib
import copy
import hashlib
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from komorebi._base import chip, sources
from komorebi._base.formats import format_named
from komorebi._errors import KomorebiError, ProgramError
from komorebi._findings import Finding, merged
from komorebi._programs.spec import ProgramSpec
from komorebi._toolchain import cache, diagnostics, includes, suspicions, tools
from komorebi._toolchain.binary import KernelBinary, Recipe, TooManyGlobals, with_names
from komorebi._toolchain.compiler import Outcome
from komorebi._toolchain.elf import DamagedImage, ElfFile
from komorebi._toolchain.names import macros as name_macros
from komorebi._toolchain.preambles import Preamble
from komorebi._toolchain.scratch import scratch_folder

_CPU_MACROS = {
    "reader": ("COMPILE_FOR_BRISC", "NOC_INDEX=0"),
    "writer": ("COMPILE_FOR_NCRISC", "NOC_INDEX=1"),
    "unpack": ("COMPILE_FOR_TRISC=0", "TRISC_UNPACK", "UCK_CHLKC_UNPACK"),
    "math": ("COMPILE_FOR_TRISC=1", "TRISC_MATH", "UCK_CHLKC_MATH"),
    "pack": ("COMPILE_FOR_TRISC=2", "TRISC_PACK", "UCK_CHLKC_PACK"),
}
_SILENT = Outcome(succeeded=True, output="")
_Step = Generator[bool, None, Outcome]
_MOST_REMEMBERED = 200
# By key, and by the names that its findings give its files.
_remembered: dict[tuple[str, ...], KernelBinary] = {}
_last_program_of: dict[Path, ProgramSpec] = {}  # for the files of cells
_head_starts: dict[int, "_Batch"] = {}  # by process, so that a fork leaves its parent's alone


def for_program(program: ProgramSpec) -> dict[str, KernelBinary]:
    """By CPU; one with no kernel is left out."""
    jobs = _jobs_of(program)
    if (missing := _unbuilt(jobs)) and (head_start := _take_head_start(missing)):
        # Only what it caches counts. All else may be out of date: a failure, or a build that read
        # a file which the key does not cover.
        with contextlib.suppress(KomorebiError, OSError):
            head_start.finish()
        for job in missing:
            job.recall()
    if missing := _unbuilt(jobs):
        _Batch(missing).finish()
    for job in jobs:
        if job.binary:
            job.binary.recipe = job.recipe
    return {job.cpu: job.binary for job in jobs if job.binary}


def for_programs(programs: Sequence[ProgramSpec]) -> list[dict[str, KernelBinary]]:
    """Where different files have the same name, all are named by their paths."""
    if len(programs) == 1:
        return [for_program(programs[0])]
    # Like files in two folders share a binary, and each must keep its own recipe.
    built = [{cpu: copy.copy(one) for cpu, one in for_program(own).items()} for own in programs]
    every = [binary for binaries in built for binary in binaries.values()]
    files = {file for binary in every for file in binary.sources.items()}
    if len(files) == len(dict(files)):
        return built
    root = Path(os.path.commonpath([binary.recipe.folder for binary in every]))
    return [{cpu: one.seen_from(root) for cpu, one in binaries.items()} for binaries in built]


def anticipate(edited: Path) -> None:
    """Starts to rebuild the last program that used this file, in case it is loaded again."""
    _take_head_start([])
    if program := _last_program_of.get(edited):
        with contextlib.suppress(KomorebiError, OSError):  # the load will say what is wrong
            if missing := _unbuilt(_jobs_of(program)):
                _head_starts[os.getpid()] = _Batch(missing)


def options_for(program: ProgramSpec, cpu: str, texts: Iterable[str]) -> list[str]:
    """The compiler's, for a kernel whose own files have these texts."""
    kernel = cpu if cpu in chip.KERNELS else "compute"
    return [*(f"-D{macro}" for macro in _CPU_MACROS[cpu]), *_options(program, kernel, texts)]


def warnings_about(built: Iterable[Mapping[str, KernelBinary]]) -> list[Finding]:
    every = (pair for binaries in built for pair in binaries.items())
    return merged(one for cpu, binary in every for one in suspicions.about(binary, cpu))


def _jobs_of(program: ProgramSpec) -> list["_Job"]:
    files = sources.kernel_files(program.kernels)
    inputs = {path: _Inputs(path, program.include_paths) for path in set(files.values())}
    for one in inputs.values():
        if sources.is_cell(one.source):
            _last_program_of.update({one.source.parent / name: program for name in one.files})
    options = {
        kernel: _options(program, kernel, inputs[path].texts.values())
        for kernel, path in files.items()
    }
    jobs = []
    for cpu in chip.CPUS:
        kernel = cpu if cpu in chip.KERNELS else "compute"
        if kernel in files:
            jobs.append(_Job(program, cpu, kernel, inputs[files[kernel]], options[kernel]))
    return jobs


def _unbuilt(jobs: list["_Job"]) -> list["_Job"]:
    return [job for job in jobs if job.binary is None]


def _take_head_start(jobs: list["_Job"]) -> "_Batch | None":
    """One that is doing other jobs is ended."""
    batch = _head_starts.pop(os.getpid(), None)
    if batch and batch.is_doing(jobs):
        return batch
    if batch:
        batch.cleanup.close()
    return None


atexit.register(_take_head_start, [])


class _Batch:
    """Jobs whose compilers have been started."""

    def __init__(self, jobs: list["_Job"]) -> None:
        self._jobs = jobs
        with contextlib.ExitStack() as cleanup:
            scratch = cleanup.enter_context(scratch_folder())
            tasks = cleanup.enter_context(contextlib.ExitStack())
            self._turns = deque(job.steps(scratch / job.cpu, tasks) for job in jobs)
            for steps in self._turns:
                next(steps)
            self.cleanup = cleanup.pop_all()

    def is_doing(self, jobs: list["_Job"]) -> bool:
        return [job.identity for job in jobs] == [job.identity for job in self._jobs]

    def finish(self) -> None:
        with self.cleanup:
            while self._turns:
                steps = self._turns.popleft()
                if next(steps, False):
                    self._turns.append(steps)
            _require_built(self._jobs)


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
        self.recipe = Recipe(source.parent, [source.name], self._options, inputs.search)
        self._sources = dict(inputs.texts)
        self.problems = diagnostics.Problems(source, cpu, kernel, self._sources, program)
        self._key = hashlib.sha256(inputs.digest + repr(self._options).encode()).hexdigest()
        self.identity = self._key, source, *inputs.search
        self.binary: KernelBinary | None
        self.recall()

    def recall(self) -> None:
        """Takes the binary of an earlier build, if there is one."""
        self.binary = _remembered.get((self._key, *self._inputs.files))
        if self.binary is None and (elf := cache.fetch(self._key)):
            with contextlib.suppress(DamagedImage, TooManyGlobals):  # then it is built again
                self._remember(KernelBinary(elf, self.source.name, self._sources, self.cpu))

    def steps(self, scratch: Path, cleanup: contextlib.ExitStack) -> Iterator[bool]:
        """Yields each time that it has started a tool."""

        def run(arguments: list[str]) -> _Step:
            task = tools.compiler().start(arguments, self.source.parent)
            cleanup.callback(task.end)
            yield True
            return task.wait(name)

        scratch.mkdir()
        name = self.source.name
        compiled = yield from self._compile(run, scratch)
        if not compiled.succeeded:
            return self.problems.add_compiler_output(compiled.output)
        linked = yield from run(tools.link_arguments(scratch))
        if linked.succeeded:
            self._finish(scratch, compiled.output)
        elif "exceeds available address space" in linked.output:
            variables = ElfFile((scratch / "kernel.o").read_bytes(), name).variables()
            self.problems.add_too_many_globals(sum(variables.values()), variables)
        else:
            self.problems.add_linker_output(linked.output)

    def _compile(self, run: Callable[[list[str]], _Step], scratch: Path) -> _Step:
        def compile_with(*extra: str) -> _Step:
            return run(tools.compile_arguments(self.source.name, [*options, *extra], scratch))

        options = [*self._options, *includes.search_options(self._inputs.search)]
        preamble = Preamble(self._sources[self.source.name], self._inputs.files, self._options)
        header = scratch / "preamble.pch"
        if preamble.is_familiar and (yield from _precompile(preamble, header, run)):
            compiled = yield from compile_with("-include-pch", str(header))
            # Messages come from a plain build, which knows where each header was included.
            if compiled == _SILENT:
                return compiled
        compiled = yield from compile_with()
        if compiled == _SILENT:
            preamble.keep()
        more: set[tuple[str, str]] = set()
        while not compiled.succeeded and (new := includes.wanted(compiled.output) - more):
            more |= new
            compiled = yield from compile_with(*(word for pair in sorted(more) for word in pair))
        return compiled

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


def _precompile(
    preamble: Preamble, header: Path, run: Callable[[list[str]], _Step]
) -> Generator[bool, None, bool]:
    """False if that fails. It needs far more room than a plain build, which may still work."""
    with contextlib.suppress(ProgramError, OSError):
        if preamble.write_to(header):
            preamble.keep()
            return True
        if (yield from run(preamble.arguments(header))) == _SILENT:
            preamble.keep(header.read_bytes())
            return True
    header.unlink(missing_ok=True)
    return False


def _options(program: ProgramSpec, kernel: str, texts: Iterable[str]) -> list[str]:
    named = name_macros.for_kernel(program, kernel, texts)
    letters = {b.index: chr(ord("0") + format_named(b.format).code) for b in program.buffers}
    formats = "".join(letters.get(index, "~") for index in range(max(letters, default=0) + 1))
    compile_args = ",".join(f"{word}u" for word in program.compile_args.get(kernel, []))
    macros = [
        f'KM_BUFFER_FORMATS="{formats}"',
        f"KERNEL_COMPILE_TIME_ARGS={compile_args}",
        *(f"{name}={value}" for name, value in program.defines.items()),
        *(f"{name}={value}" for name, value in named.items()),
    ]
    if kernel == "compute":
        compute = program.compute
        macros += [
            f"KM_MATH_FIDELITY={compute.math_fidelity}",
            f"KM_FP32_DEST={compute.fp32_dest_acc_en:d}",
            f"KM_DST_FULL_SYNC={compute.dst_full_sync_en:d}",
            f"KM_MATH_APPROX={compute.math_approx_mode:d}",
            f"KM_BFP8_PACK_PRECISE={compute.bfp8_pack_precise:d}",
            f"KM_UNPACK_TO_DEST={compute.unpack_to_dest}ull",
        ]
    return [
        f"-{program.opt.get(kernel, 'O2')}",
        *(f"-D{macro}" for macro in macros),
        *(["-include", name_macros.HEADER] if named else []),
    ]
