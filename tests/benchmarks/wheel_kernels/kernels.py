"""The wheel's kernels for one Blackhole card, and their text."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path

from komorebi._base import sources
from komorebi._base.cpp_text import comments_blanked
from komorebi._toolchain import includes

_IS_KERNEL = re.compile(r"\bvoid\s+kernel_main\b|\bTT_KERNEL\b")
_ELSEWHERE = re.compile(r"quasar|/ccl/|/point_to_point/|fabric")
_LINKS_CARDS = re.compile(r'^#\s*include\s*["<][^">]*(fabric|eth_|ethernet|erisc|socket)', re.M)


class Wheel:
    def __init__(self, unpacked, scratch):
        self._package = Path(unpacked).absolute() / "ttnn"
        # A folder with ttnn's sources alone, so that no kernel can reach tt-metal's own headers.
        (scratch / "ttnn").symlink_to(self._package / "ttnn")
        self.search = (scratch, scratch / "ttnn", scratch / "ttnn/cpp")
        self.top = scratch / "ttnn/cpp/ttnn"

    def kernels(self):
        found = []
        for path in sorted(self.top.rglob("*.cpp")):
            name, text = path.relative_to(self.top).as_posix(), path.read_text("utf-8")
            left_out = _ELSEWHERE.search(name) or _LINKS_CARDS.search(text)
            if not left_out and _IS_KERNEL.search(text):
                found.append(Kernel(name, path, _roles(path, text), self.search))
        return found

    @functools.cached_property
    def tt_metal_words(self):
        """Every word in tt-metal's headers. Only a name outside them can be the host's."""
        headers = (self._package / "tt_metal").rglob("*.h*")
        return {word for one in headers for word in re.findall(r"\w+", one.read_text("latin-1"))}


def _roles(path, text):
    if "COMPILE_FOR_NCRISC" in text and "COMPILE_FOR_TRISC" in text:
        return ("reader", "writer", "compute")
    return (sources.likely_role(path, text),)


@dataclass(frozen=True)
class Kernel:
    name: str
    path: Path
    roles: tuple[str, ...]
    search: tuple[Path, ...]

    @functools.cached_property
    def texts(self):
        """Of its own files, the main one first, by the names that the compiler gives them."""
        files = includes.own_files(self.path, self.search)
        return {name: sources.as_text(content) for name, content in files.items()}

    @functools.cached_property
    def code(self):
        """The same without comments."""
        return {name: _blanked(text) for name, text in self.texts.items()}

    def statement_at(self, file, line):
        lines = self.code[file].split("\n")
        before = re.split(r"[;{}]", "\n".join(lines[max(line - 30, 0) : line - 1]))[-1]
        return f"{before}\n" + "\n".join(lines[line - 1 : line + 30]).partition(";")[0]

    def conditions_at(self, file, line):
        """The macros that the innermost `#if` around a line tests, in all its branches so far."""
        open_ifs = []
        for text in self.code[file].split("\n")[:line]:
            if found := re.match(r"\s*#\s*(if|elif|endif)\w*(.*)", text):
                macros = re.findall(r"\b[A-Z]\w+", found[2])
                if found[1] == "if":
                    open_ifs.append(macros)
                elif found[1] == "elif":
                    open_ifs[-1] += macros
                else:
                    open_ifs.pop()
        return open_ifs[-1] if open_ifs else []


_blanked = functools.lru_cache(2048)(comments_blanked)
