"""Clang and lld from the ziglang wheel, as processes. A source can make them run for ever, so they
have limits. Reaching one of those is the source's fault, and every other stop is the machine's."""

import errno
import functools
import importlib.util
import os
import platform
import re
import resource
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from komorebi._errors import CompilerFailed, ProgramError
from komorebi._toolchain.compiler import Outcome

_SECONDS = 30  # of processor time, which a busy machine does not use up
_MEMORY_BYTES = 2 << 30
_OUTPUT_BYTES = 32 << 20
_PATIENCE_SECONDS = 600
_OLDEST_MACOS = 15
# What reaching each means, its flag, and the unit that a shell counts it in.
_ULIMITS = {
    resource.RLIMIT_CPU: ("CPU time exceeded", "-t", 1),
    resource.RLIMIT_FSIZE: ("File too large", "-f", 512),
    resource.RLIMIT_AS: ("Out of memory", "-v", 1024),
}
# These would add to the search path behind the cache's back.
_IGNORED_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS")

# At the start of a line, where an `#error` cannot put them.
_OUT_OF_MEMORY = re.compile(r"^LLVM ERROR: out of memory", re.MULTILINE)
_TOO_LARGE = re.compile(rf"^ld\.lld: error: .*{os.strerror(errno.EFBIG)}$", re.MULTILINE)
_NOT_STARTED = (126, 127)  # a shell's exit codes


def old_system() -> str:
    """A warning on a Mac that ziglang's wheels install on, but were not built for."""
    release = platform.mac_ver()[0] if sys.platform == "darwin" else ""
    if not release or int(release.partition(".")[0]) >= _OLDEST_MACOS:
        return ""
    return (
        f"The kernel compiler needs macOS {_OLDEST_MACOS}, and this is {release}: update macOS, "
        "or run the course in a container or in the book's own pages."
    )


class NativeCompiler:
    @functools.cached_property
    def _folder(self) -> Path:
        found = importlib.util.find_spec("ziglang")
        if found is None or found.origin is None:
            raise CompilerFailed("The kernel compiler is missing: install the `ziglang` package.")
        return Path(found.origin).parent

    @property
    def version(self) -> str:
        # From the folder's name: importing `importlib.metadata` would add 17 ms to a first load.
        return " ".join(sorted(one.stem for one in self._folder.parent.glob("ziglang-*.dist-info")))

    @property
    def library(self) -> Path:
        return self._folder / "lib"

    def start(self, arguments: Sequence[str], folder: Path) -> "_Process":
        return _Process([str(self._folder / "zig"), *arguments], folder)


class _Process:
    def __init__(self, command: list[str], folder: Path) -> None:
        wanted = {resource.RLIMIT_CPU: _SECONDS, resource.RLIMIT_FSIZE: _OUTPUT_BYTES}
        if sys.platform == "linux":
            wanted[resource.RLIMIT_AS] = _MEMORY_BYTES
        # A lower limit stands, and then it is not ours.
        self._limits = {
            kind: most
            for kind, most in wanted.items()
            if not 0 <= resource.getrlimit(kind)[0] < most
        }
        try:
            self._process = subprocess.Popen(
                ["/bin/sh", "-c", f'{_ulimits(self._limits)}; exec "$@"', "sh", *command],
                cwd=folder,
                env={k: v for k, v in os.environ.items() if k not in _IGNORED_VARIABLES},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        except OSError as error:
            raise CompilerFailed(f"The kernel compiler could not be started: {error}") from None

    def wait(self, source: str) -> Outcome:
        try:
            text = self._process.communicate(timeout=_PATIENCE_SECONDS)[1].decode(errors="replace")
        except subprocess.TimeoutExpired:
            raise CompilerFailed(
                f"The compiler had not finished {source} after {_PATIENCE_SECONDS} s, in which it "
                f"got less than {_SECONDS} s of processor time. Try again when the machine is idle."
            ) from None
        code = self._process.returncode
        if code == -signal.SIGXCPU:
            raise self._past_limit(
                resource.RLIMIT_CPU, source, f"took over {_SECONDS} s of processor time to compile"
            )
        if code == -signal.SIGXFSZ or (code and _TOO_LARGE.search(text)):
            deed = f"compiles to a file that is too large: over {_OUTPUT_BYTES >> 20} MB"
            raise self._past_limit(resource.RLIMIT_FSIZE, source, deed, " Look for a huge array.")
        if code and _OUT_OF_MEMORY.search(text):
            deed = f"needed over {_MEMORY_BYTES / 2**30:.2g} GB to compile"
            raise self._past_limit(resource.RLIMIT_AS, source, deed)
        crashed = code < 0 or code > 128  # clang catches a crash, and exits as a shell would
        if (crashed or code in _NOT_STARTED) and old_system():
            raise CompilerFailed(old_system())
        if code in _NOT_STARTED:
            raise CompilerFailed(f"The kernel compiler could not be started: {text.strip()}")
        if crashed:
            raise CompilerFailed(
                f"The compiler was killed, or crashed, while it worked on {source} (signal "
                f"{-code if code < 0 else code - 128}). The machine may be short of memory."
            )
        return Outcome(code == 0, text)

    def _past_limit(self, kind: int, source: str, deed: str, advice: str = "") -> ProgramError:
        if kind in self._limits:
            return ProgramError(f"{source} {deed}, the limit.{advice}")
        cause, flag, _ = _ULIMITS[kind]
        return CompilerFailed(
            f"This machine's `ulimit {flag}` stopped the compiler on {source}: {cause}."
        )

    def end(self) -> None:
        with self._process:
            self._process.kill()


def _ulimits(limits: dict[int, int]) -> str:
    """A shell sets them: macOS has no `prlimit`, and `preexec_fn` is unsafe beside threads."""
    settings = (f"{_ULIMITS[kind][1]} {most // _ULIMITS[kind][2]}" for kind, most in limits.items())
    return "; ".join(f"ulimit -S {setting}" for setting in ["-c 0", *settings])
