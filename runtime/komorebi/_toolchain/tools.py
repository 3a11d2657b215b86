"""Clang and lld from the ziglang wheel, and the flags that kernels are built with."""

import contextlib
import errno
import functools
import hashlib
import importlib.util
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from komorebi import _card
from komorebi._base import chip
from komorebi._errors import ProgramError

_INSTALLED = Path(_card.__file__).parent
INCLUDE = _INSTALLED / "include"
_SUPPORT_LIBRARY = _INSTALLED / "lib" / "libtensix_rt.a"
# What debugging information calls INCLUDE, wherever the package is.
INCLUDE_ALIAS = "/komorebi"

_SECONDS = 30
_MEMORY_BYTES = 2 << 30
_OUTPUT_BYTES = 32 << 20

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
# These would add to the search path behind the cache's back.
_IGNORED_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS")


@functools.cache
def zig_folder() -> Path:
    found = importlib.util.find_spec("ziglang")
    if found is None or found.origin is None:
        raise ProgramError("The kernel compiler is missing: install the `ziglang` package.")
    return Path(found.origin).parent


@functools.cache
def identity() -> bytes:
    """Changes with anything of ours that goes into a kernel."""
    digest = hashlib.sha256(repr([_FLAGS, _STANDARD_LIBRARY_SETTINGS]).encode())
    for path in sorted(INCLUDE.rglob("*.*")):
        digest.update(path.relative_to(INCLUDE).as_posix().encode() + path.read_bytes())
    sizes = [path.stat().st_size for path in (zig_folder() / "zig", _SUPPORT_LIBRARY)]
    return digest.digest() + repr(sizes).encode()


def compile_arguments(source: str, options: Sequence[str], scratch: Path) -> list[str]:
    library = zig_folder() / "lib"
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
        *("-MMD", "-MF", str(scratch / "kernel.d"), "-MT", "kernel"),
        *("-c", "-x", "c++", f"./{source}", "-o", str(scratch / "kernel.o")),
    ]


def link_arguments(scratch: Path) -> list[str]:
    inputs = [scratch / "kernel.o", _SUPPORT_LIBRARY]
    script = INCLUDE / "komorebi/virtual/kernel.ld"
    return link_arguments_for(script, inputs, scratch / "kernel.elf")


def link_arguments_for(script: Path, inputs: Sequence[Path], target: Path) -> list[str]:
    return [
        *("ld.lld", "--gc-sections", "--nmagic", "--threads=1", "--error-limit=8"),
        *(f"--defsym={name}={address}" for name, address in _ADDRESSES.items()),
        *("-T", str(script), *map(str, inputs), "-o", str(target)),
    ]


class Tool:
    """A running compiler or linker. A source can make it run for ever, so it has limits."""

    def __init__(self, arguments: Sequence[str], folder: Path) -> None:
        environment = {k: v for k, v in os.environ.items() if k not in _IGNORED_VARIABLES}
        try:
            self._process = subprocess.Popen(
                [zig_folder() / "zig", *arguments],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise ProgramError(f"The kernel compiler could not be started: {error}") from None
        if sys.platform == "linux":
            import resource

            for kind, most in (
                (resource.RLIMIT_AS, _MEMORY_BYTES),
                (resource.RLIMIT_FSIZE, _OUTPUT_BYTES),
            ):
                if not 0 <= resource.getrlimit(kind)[0] < most:  # a lower limit stands
                    with contextlib.suppress(OSError):  # it has ended
                        resource.prlimit(self._process.pid, kind, (most, most))

    def complaints(self, source: str) -> str | None:
        """Waits for it. None if it succeeded."""
        try:
            _, output = self._process.communicate(timeout=_SECONDS)
        except subprocess.TimeoutExpired:
            raise ProgramError(f"{source} took over {_SECONDS} s to compile, the limit.") from None
        text = output.decode(errors="replace")
        if self._process.returncode == -signal.SIGBUS:  # the linker maps its output into memory
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if self._process.returncode == -signal.SIGXFSZ or os.strerror(errno.EFBIG) in text:
            raise ProgramError(
                f"{source} compiles to a file that is too large: the limit is "
                f"{_OUTPUT_BYTES >> 20} MB, or `ulimit -f` if that is less. Look for a huge array."
            )
        if self._process.returncode < 0 or "out of memory" in text:
            raise ProgramError(
                f"The compiler crashed on {source}, or needed over {_MEMORY_BYTES >> 30} GB, "
                "the limit."
            )
        return text if self._process.returncode else None

    def end(self) -> None:
        with self._process:
            self._process.kill()
