"""The virtual card and its bindings, as a module for Pyodide."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from web.build import cache, extensions, tools

# No fused multiply-add: every host must compute the same bits.
_FLAGS = ["-std=c++20", "-O2", "-msimd128", "-ffp-contract=off"]
# Their files are compiled one by one.
_APART = ("bindings", "cpu", "math")


def module() -> dict[str, bytes]:
    nanobind = tools.site_packages() / "nanobind"
    headers = [f"-isystem{nanobind / name}" for name in ("include", "ext/robin_map/include")]
    with cache.held("card") as folder:
        sources = folder / "sources"
        for name in ("card", "bindings", "include"):
            _mirror(cache.ROOT / "runtime" / name, sources / name)
        build = extensions.Build(folder)
        objects = build.compile(_units(build, sources), [*_FLAGS, *headers, "-Isources"])
        objects += build.compile(
            [nanobind / "src/nb_combined.cpp"],
            ["-std=c++20", "-Os", "-fno-strict-aliasing", "-DNB_COMPACT_ASSERTIONS", *headers],
        )
        build.link("komorebi._card", objects)
        return build.run()


def _units(build: extensions.Build, sources: Path) -> Iterator[Path]:
    """A folder's files are compiled as one, because most of the time goes on their headers."""
    for folder in sorted({file.parent for file in sources.rglob("*.cpp")}):
        files = sorted(folder.glob("*.cpp"))
        if folder.name in _APART:
            yield from files
        elif not folder.is_relative_to(sources / "include"):
            name = "-".join(folder.relative_to(sources).parts)
            yield build.write(f"{name}.cpp", "".join(f'#include "{file}"\n' for file in files))


def _mirror(original: Path, copy: Path) -> None:
    """Ninja goes by paths and times. In the copy they change only when a file's content does."""
    names = {file.relative_to(original) for file in cache.files_in(original)}
    for file in cache.files_in(copy):
        name = file.relative_to(copy)
        if name not in names or file.read_bytes() != (original / name).read_bytes():
            file.unlink()
    for name in names:
        if not (copy / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original / name, copy / name)
