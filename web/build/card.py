"""The virtual card and its bindings, as a module for Pyodide."""

import shutil
from pathlib import Path

from web.build import cache, extensions, tools

_FLAGS = [
    *("-std=c++20", "-O2", "-msimd128"),
    "-ffp-contract=off",  # every host must compute the same bits
    # Here size_t and long have 32 bits.
    "-Wshorten-64-to-32",
]
# Most files need these, and reading them once nearly halves the build.
_COMMON_HEADERS = "algorithm array cstring deque functional map memory optional span string vector"


def module() -> dict[str, bytes]:
    nanobind = tools.site_packages() / "nanobind"
    headers = [f"-isystem{nanobind / name}" for name in ("include", "ext/robin_map/include")]
    with cache.held("card") as folder:
        sources = folder / "sources"
        for name in ("card", "bindings", "include"):
            _mirror(cache.ROOT / "runtime" / name, sources / name)
        ours = [*sources.glob("card/**/*.cpp"), *sources.glob("bindings/*.cpp")]
        build = extensions.Build(folder)
        flags = [*_FLAGS, *headers, "-Isources"]
        objects = build.compile(sorted(ours), flags, precompiled=_COMMON_HEADERS.split())
        objects += build.compile(
            [nanobind / "src/nb_combined.cpp"],
            ["-std=c++20", "-Os", "-fno-strict-aliasing", "-DNB_COMPACT_ASSERTIONS", *headers],
        )
        build.link("komorebi._card", objects)
        return build.run()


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
