"""Building an X280 thread's C files into one image."""

import contextlib
import hashlib
import os
from collections.abc import Mapping
from pathlib import Path

from komorebi._base import chip
from komorebi._base.sources import MissingSource, as_text, describe_missing, read_source
from komorebi._errors import BuildError, ProgramError
from komorebi._toolchain import cache, diagnostics, includes, tools
from komorebi._toolchain.binary import Binary, Recipe, with_names
from komorebi._toolchain.elf import DamagedImage, span
from komorebi._toolchain.scratch import scratch_folder
from komorebi.thread import Thread

_LIBRARY = tools.INCLUDE / "komorebi/virtual/x280_library.c"
_FLAGS = (
    *("--target=riscv64-unknown-elf", "-march=rv64imafd", "-mabi=lp64d", "-mstrict-align"),
    *("-std=gnu17", "-O2", "-ffreestanding", "-fbuiltin", "-ffunction-sections"),
    "-Werror=implicit-function-declaration",
)
# The C library's headers only declare: of its functions, just memcpy and its kin are there.
_HEADER_FOLDERS = ("include", "libc/include/riscv64-linux-musl", "libc/include/generic-musl")


class ThreadBinary(Binary):
    """`image` is the cluster's memory as the thread starts; its `constant_bytes` are read-only."""

    _CODE_BASE = chip.THREAD_IMAGE_BASE

    def __init__(self, elf: bytes, name: str, sources: Mapping[str, str]) -> None:
        super().__init__(elf, name, sources)
        if (size := span(self._file.loaded, chip.THREAD_IMAGE_BASE)) > chip.THREAD_IMAGE_BYTES:
            raise BuildError(
                f"{name} does not fit: its code and globals take {size:,} bytes, and a cluster has "
                f"room for {chip.THREAD_IMAGE_BYTES:,}. Keep large arrays in a region."
            )
        self.image = self._file.laid_out(self._file.loaded, chip.THREAD_IMAGE_BASE)
        self.constant_bytes = self._file.section(".data").address - chip.THREAD_IMAGE_BASE
        if self.constant_bytes < len(self.code):
            raise DamagedImage.of(name, "its globals overlap its code")


def for_threads(threads: Mapping[int, Thread]) -> dict[int, ThreadBinary]:
    built: dict[tuple[str, ...], ThreadBinary] = {}
    binaries = {}
    for cluster, thread in threads.items():
        job = _Job(thread)
        binaries[cluster] = built[job.identity] = built.get(job.identity) or job.binary()
        binaries[cluster].recipe = job.recipe
    return binaries


class _Job:
    """Files are named from the first source's folder, where the compiler runs."""

    def __init__(self, thread: Thread) -> None:
        self._thread = thread
        self._folder = thread.sources[0].parent
        self._names = [os.path.relpath(path, self._folder) for path in thread.sources]
        self._defines = [f"-D{name}={value}" for name, value in thread.defines.items()]
        self.recipe = Recipe(self._folder, self._names, self._defines, thread.includes)
        self._files, self._digests = self._read()
        self._texts = {name: as_text(content) for name, content in self._files.items()}
        self._key = _key_of(self._defines, self._digests, len(self._files))
        self.identity = (self._key, *self._files)

    def binary(self) -> ThreadBinary:
        if elf := cache.fetch(self._key):
            with contextlib.suppress(ProgramError):  # then it is built again
                return ThreadBinary(elf, self._names[0], self._texts)
        try:
            with scratch_folder() as scratch:
                return self._build(scratch)
        except BuildError:
            raise
        except ProgramError as error:
            raise BuildError(str(error)) from None

    def _read(self) -> tuple[dict[str, bytes], list[bytes]]:
        sources = self._thread.sources
        if missing := [describe_missing(path) for path in sources if not path.is_file()]:
            raise MissingSource("The thread lacks a source: " + "; ".join(missing) + ".")
        surveys = [includes.survey(path, self._thread.includes) for path in sources]
        files = {
            os.path.normpath(Path(name).parent / found): content
            for name, survey in zip(self._names, surveys, strict=True)
            for found, content in survey.files.items()
        }
        return files, [survey.digest for survey in surveys]

    def _build(self, scratch: Path) -> ThreadBinary:
        objects, read = [library(scratch)], set()
        for number, name in enumerate(self._names):
            objects.append(scratch / f"{number}.o")
            listing = scratch / f"{number}.d"
            options = [*self._defines, *includes.search_options(self._thread.includes)]
            options += ["-MMD", "-MF", str(listing), "-MT", "thread"]
            self._run(compile_arguments(f"./{name}", options, objects[-1]), name)
            read |= includes.files_read(listing)
        self._run(link_arguments(objects, scratch), self._names[0])
        for name in (unforeseen := read - self._files.keys()):
            with contextlib.suppress(OSError):
                self._texts[name] = as_text(read_source(self._folder / name))
        elf = (scratch / "thread.elf").read_bytes()
        binary = ThreadBinary(elf, self._names[0], self._texts)
        # Cached only if the key covers every file that was read, as it was when it was read.
        if not unforeseen and self._read()[1] == self._digests:
            cache.store(self._key, with_names(elf, self._files))
        return binary

    def _run(self, arguments: list[str], name: str) -> None:
        succeeded, complaints = tools.run(arguments, self._folder, name)
        if succeeded:
            return
        problems = diagnostics.Problems(self._folder / name, "thread", "thread", self._texts, None)
        if arguments[0] == "clang":
            problems.add_compiler_output(complaints)
        else:
            problems.add_linker_output(complaints)
        raise BuildError("\n\n".join([f"{name} does not compile.", *problems.texts]))


def library(scratch: Path) -> Path:
    """The thread library's object file, put in that folder."""
    key, target = _key_of(_LIBRARY.name), scratch / "library.o"
    if cached := cache.fetch(key):
        target.write_bytes(cached)
        return target
    options = ["-g0", "-fno-builtin", "-foptimize-sibling-calls"]
    built = tools.run(compile_arguments(str(_LIBRARY), options, target), scratch, _LIBRARY.name)
    if not built.succeeded:
        raise BuildError(f"{_LIBRARY.name} does not compile.\n\n{built.output}")
    cache.store(key, target.read_bytes())
    return target


def link_arguments(objects: list[Path], scratch: Path) -> list[str]:
    script = tools.INCLUDE / "komorebi/virtual/x280.ld"
    return tools.link_arguments_for(script, objects, scratch / "thread.elf")


def _key_of(*parts: object) -> str:
    return hashlib.sha256(tools.identity() + repr([_FLAGS, parts]).encode()).hexdigest()


def compile_arguments(source: str, options: list[str], target: Path) -> list[str]:
    headers = tools.compiler().library
    return [
        "clang",
        *tools.COMMON_FLAGS,
        *_FLAGS,
        *(f"-isystem{headers / folder}" for folder in _HEADER_FOLDERS),
        f"-I{tools.INCLUDE}",
        f"-ffile-prefix-map={tools.INCLUDE}={tools.INCLUDE_ALIAS}",
        *options,
        *("-c", "-x", "c", source, "-o", str(target)),
    ]
