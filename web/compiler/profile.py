"""Finds the compiler's functions that a learner will need, by compiling the lessons' kernels.

A function that is not in the profile still works, but must first be fetched and translated.
"""

import contextlib
import json
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import komorebi as km
from komorebi import cta
from komorebi._debugging import rebuild
from komorebi._errors import CompilerFailed
from komorebi._programs.program import spec_of
from komorebi._toolchain import build, tools
from komorebi._toolchain.binary import KernelBinary
from komorebi._toolchain.compiler import Compiler, Task
from komorebi._toolchain.native import NativeCompiler
from komorebi.course._checking import catalogue
from komorebi.course._checking.check import Status, run_check
from komorebi.course._checking.exercise import is_cta, is_python, solution_of
from web.compiler.hosted import HERE, hosted

SAMPLES = HERE / "samples"
MISTAKES = range(5)


def functions_used(pack: Path, work: Callable[[], None]) -> list[int]:
    """The addresses of those that `work` needs, and of those that `pack` had translated."""
    with hosted(pack) as translated, tempfile.TemporaryDirectory() as empty_cache:
        compiler = _OncePerSource(translated)
        with (
            mock.patch.object(tools, "compiler", return_value=compiler),
            mock.patch.dict(os.environ, KM_CACHE_DIR=empty_cache),
        ):
            work()
        return sorted(json.loads(translated.run("translated")))


def compile_a_sample() -> None:
    build_reader(SAMPLES / "language.cpp")


def compile_the_course() -> None:
    for level in ("O0", "O3", "Os"):
        build_reader(SAMPLES / "language.cpp", opt={"reader": level}, defines={"SAMPLE": level})
    for twin in (False, True):
        rebuild.with_variables(build_reader(SAMPLES / "language.cpp"), twin)
    with tempfile.TemporaryDirectory() as folder:
        # An edited kernel's headers are precompiled.
        for edit in range(2):
            edited = Path(folder, "edited.cpp")
            edited.write_bytes((SAMPLES / "language.cpp").read_bytes() + b"\n" * (edit + 1))
            build_reader(edited)
    for number in MISTAKES:
        with contextlib.suppress(km.ProgramError):
            build_reader(SAMPLES / "mistakes.cpp", defines={"MISTAKE": number, "SAMPLE": number})
    last_of_each_lesson = {
        one.lesson: one for one in catalogue.exercises().values() if not is_python(one)
    }
    for exercise in last_of_each_lesson.values():
        solution = solution_of(exercise)
        verdict = run_check(exercise, solution, first_line=2, seed=0)
        if verdict.status != Status.PASSED:
            raise CompilerFailed(f"The solution of {exercise.id} did not pass: {verdict.message}")
        if is_cta(exercise):
            _ = cta.compile(solution).ptx


def build_reader(source: Path, **settings: Any) -> KernelBinary:
    program = km.Program("sample", kernels={"reader": source}, **settings)
    return build.for_program(spec_of(program))["reader"]


class _OncePerSource:
    """Leaves a source that has been seen to the native compiler, which is faster."""

    def __init__(self, translated: Compiler) -> None:
        self._translated, self._native = translated, NativeCompiler()
        self.version, self.library = translated.version, translated.library
        self._seen: set[tuple[bytes | str, ...]] = set()

    def start(self, arguments: Sequence[str], folder: Path) -> Task:
        sources = [(folder / one).read_bytes() for one in arguments if one.startswith("./")]
        variant = [
            one for one in arguments if one.startswith(("-DSAMPLE=", "-include", "-g", "-O"))
        ]
        key: tuple[bytes | str, ...] = (*sources, *variant)
        is_repeat = sources and key in self._seen
        self._seen.add(key)
        return (self._native if is_repeat else self._translated).start(arguments, folder)
