"""The compiler in use, and the flags that kernels are built with."""

import contextlib
import functools
import hashlib
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from komorebi import _card
from komorebi._base import chip
from komorebi._toolchain.compiler import Compiler, Outcome

_INSTALLED = Path(_card.__file__).parent
INCLUDE = _INSTALLED / "include"
_SUPPORT_LIBRARY = _INSTALLED / "lib" / "libtensix_rt.a"
# What debugging information calls INCLUDE, wherever the package is.
INCLUDE_ALIAS = "/komorebi"

# For kernels and for X280 threads.
COMMON_FLAGS = shlex.split(
    "-mno-relax -fno-pic -fno-strict-aliasing -fwrapv -fno-math-errno -ffp-contract=off "
    # The optimiser must not erase a mistake, or its line.
    "-fno-delete-null-pointer-checks -fno-finite-loops -fno-optimize-sibling-calls "
    "-mllvm -enable-tail-merge=false -mllvm -sink-common-insts=false "
    "-mllvm -hoist-common-insts=false -mllvm -trap-unreachable -mno-outline "
    "-gdwarf-4 -gline-tables-only -fdebug-compilation-dir=. "
    "-Wno-everything -Werror=return-type -ferror-limit=8 -ftemplate-backtrace-limit=0 "
    "-fno-caret-diagnostics -fno-color-diagnostics -fno-diagnostics-show-option "
    "-fno-crash-diagnostics -nostdinc -DARCH_BLACKHOLE"
)
_FLAGS = [
    *COMMON_FLAGS,
    *("--target=riscv32-unknown-elf", "-march=rv32im_zba_zbb_zaamo", "-mabi=ilp32", "-std=gnu++20"),
    *("-fno-exceptions", "-fno-rtti", "-fno-threadsafe-statics", "-fno-c++-static-destructors"),
    "-fdeclspec",  # for the properties of LocalCBInterface
    # For what builds here and not for a card.
    *("-Wdeprecated-declarations", "-Wglobal-constructors", "-W#warnings"),
]
_STANDARD_LIBRARY_SETTINGS = shlex.split(
    "ABI_NAMESPACE=__1 ABI_VERSION=1 ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE "
    "DISABLE_VISIBILITY_ANNOTATIONS HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE HAS_FILESYSTEM=0 "
    "HAS_LOCALIZATION=0 HAS_MONOTONIC_CLOCK=0 HAS_MUSL_LIBC=1 HAS_RANDOM_DEVICE=0 HAS_THREADS=0 "
    "HAS_UNICODE=0 HAS_VENDOR_AVAILABILITY_ANNOTATIONS=0 HAS_WIDE_CHARACTERS=0 PSTL_BACKEND_SERIAL"
)
_STANDARD_LIBRARY_FOLDERS = shlex.split(
    "libcxx/include libcxxabi/include include libc/include/riscv32-linux-musl "
    "libc/include/generic-musl"
)
# For the linker scripts.
_ADDRESSES = {
    "km_code_base": chip.L1_RESERVED_BYTES,
    "km_local_base": chip.LOCAL_BASE,
    "km_image_base": chip.THREAD_IMAGE_BASE,
}
_LINK_FLAGS = [
    *("--gc-sections", "--nmagic", "--threads=1", "--error-limit=8"),
    *(f"--defsym={name}={address}" for name, address in _ADDRESSES.items()),
]


@functools.cache
def compiler() -> Compiler:
    """This is the only place that knows which compilers there are."""
    if sys.platform == "emscripten":
        from komorebi_translated import under_pyodide  # the site ships it, from web/compiler/

        return under_pyodide()
    # Imported late: it needs processes, which not every Python has.
    from komorebi._toolchain.native import NativeCompiler

    return NativeCompiler()


def run(arguments: Sequence[str], folder: Path, source: str) -> Outcome:
    with contextlib.ExitStack() as cleanup:
        task = compiler().start(arguments, folder)
        cleanup.callback(task.end)
        return task.wait(source)


@functools.cache
def identity() -> bytes:
    """Changes with anything of ours that goes into a kernel, and not with where it is installed."""
    settings = [compiler().version, _FLAGS, _STANDARD_LIBRARY_SETTINGS, _LINK_FLAGS]
    digest = hashlib.sha256(repr(settings).encode() + _SUPPORT_LIBRARY.read_bytes())
    for path in sorted(INCLUDE.rglob("*.*")):
        digest.update(path.relative_to(INCLUDE).as_posix().encode() + path.read_bytes())
    return digest.digest()


def _clang(options: Sequence[str]) -> list[str]:
    library = compiler().library
    return [
        "clang",
        *_FLAGS,
        *(f"-D_LIBCPP_{setting}" for setting in _STANDARD_LIBRARY_SETTINGS),
        *(f"-isystem{library / folder}" for folder in _STANDARD_LIBRARY_FOLDERS),
        f"-I{INCLUDE}",
        "-I.",
        f"-ffile-prefix-map={INCLUDE}={INCLUDE_ALIAS}",
        *("-include", str(INCLUDE / "komorebi/virtual/kernel_common.h")),
        *options,
    ]


def precompile_arguments(options: Sequence[str], target: Path) -> list[str]:
    source = INCLUDE / "komorebi/virtual/preamble.h"
    return [*_clang(options), "-x", "c++-header", str(source), "-o", str(target)]


def compile_arguments(source: str, options: Sequence[str], scratch: Path) -> list[str]:
    return [
        *_clang(options),
        *("-MMD", "-MF", str(scratch / "kernel.d"), "-MT", "kernel"),
        *("-c", "-x", "c++", f"./{source}", "-o", str(scratch / "kernel.o")),
    ]


def link_arguments(scratch: Path) -> list[str]:
    inputs = [scratch / "kernel.o", _SUPPORT_LIBRARY]
    script = INCLUDE / "komorebi/virtual/kernel.ld"
    return link_arguments_for(script, inputs, scratch / "kernel.elf")


def link_arguments_for(script: Path, inputs: Sequence[Path], target: Path) -> list[str]:
    return ["ld.lld", *_LINK_FLAGS, "-T", str(script), *map(str, inputs), "-o", str(target)]
