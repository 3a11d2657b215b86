"""Compiling Python's extension modules for Pyodide, with Emscripten and Ninja."""

import functools
import os
import re
import shlex
import shutil
import zipimport
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from web.build import cache, downloads, tools

SUFFIX = ".cpython-314-wasm32-emscripten.so"
# As Pyodide's own modules are built.
_ABI = ["-fwasm-exceptions", "-sSUPPORT_LONGJMP=wasm"]
_SYSCONFIG = "_sysconfigdata__emscripten_wasm32-emscripten"
_RULES = """
rule compile
  command = $program $flags -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
rule link
  command = em++ $flags $in -o $out
"""


class Build:
    """Run again in the same folder, it compiles only what has changed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._steps = [_RULES]
        self._modules: dict[str, Path] = {}

    def compile(self, sources: Iterable[Path], flags: Sequence[str]) -> list[str]:
        """Returns the objects' names."""
        common = [*_ABI, "-fPIC", "-fvisibility=hidden", "-DNDEBUG", f"-isystem{_python_headers()}"]
        objects = []
        for source in sources:
            objects.append(f"objects/{source.stem}-{cache.digest([str(source)])}.o")
            self._steps.append(
                f"build {objects[-1]}: compile {_escaped(source)}\n"
                f"  program = {'emcc' if source.suffix == '.c' else 'em++'}\n"
                f"  flags = {shlex.join([*common, *flags]).replace('$', '$$')}"
            )
        return objects

    def write(self, name: str, text: str) -> Path:
        """A source file, whose time stays as it is unless its text changes."""
        file = self._folder / name
        if not file.exists() or file.read_text("utf-8") != text:
            file.write_text(text, "utf-8")
        return file

    def link(self, module: str, objects: Sequence[str]) -> None:
        """`module` is its whole name, such as `matplotlib._path`."""
        file = module.replace(".", "/") + SUFFIX
        entry = f"-sEXPORTED_FUNCTIONS=_PyInit_{module.rpartition('.')[2]}"
        # At -O2 Binaryen would run, and conda-forge's is older than this Emscripten asks for.
        flags = shlex.join([*_ABI, "-O1", "-sSIDE_MODULE=2", "-Wl,--strip-all", entry])
        self._steps.append(f"build {file}: link {' '.join(objects)}\n  flags = {flags}")
        self._modules[file] = self._folder / file

    def run(self) -> dict[str, bytes]:
        """The modules, by their paths in a wheel."""
        (self._folder / "build.ninja").write_text("\n".join([*self._steps, ""]), "utf-8")
        tools.run("ninja", "-j", str(os.cpu_count()), folder=self._folder)
        return {name: file.read_bytes() for name, file in self._modules.items()}


def _escaped(path: Path) -> str:
    return re.sub(r"[$ :]", r"$\g<0>", str(path))


@functools.cache
def _python_headers() -> Path:
    """Pyodide's npm package has none. So they are the host's, with Pyodide's `pyconfig.h`."""

    def make(folder: Path) -> None:
        shutil.copytree(tools.prefix() / "include/python3.14", folder, dirs_exist_ok=True)
        settings = _pyodide_settings()
        config = folder / "pyconfig.h"
        names = re.findall(r"^(?:/\* )?# ?(?:define|undef) (\w+)", config.read_text(), re.MULTILINE)
        # sysconfig gives 0 for what is not defined.
        lines = [f"#define {name} {settings[name]}\n" for name in names if settings.get(name)]
        config.write_text("".join(["#pragma once\n", *dict.fromkeys(lines)]))

    return cache.made("python-headers", [tools.prefix().name, downloads.PYODIDE], make)


def _pyodide_settings() -> dict[str, object]:
    library = downloads.npm_package(downloads.PYODIDE) / "python_stdlib.zip"
    code = zipimport.zipimporter(str(library)).get_code(_SYSCONFIG)
    names: dict[str, Any] = {}
    exec(code, names)
    return dict(names["build_time_vars"])
