"""Other people's packages, from whichever registries pip and npm are set to use."""

import ast
import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from web.build import cache, tools

PYODIDE = "pyodide@314.0.8"
WASM = "pyemscripten_2026_0_wasm32"


def wheels(name: str, requirements: Sequence[str], platforms: Sequence[str]) -> list[Path]:
    def fetch(folder: Path) -> None:
        options = ["--no-deps", "--only-binary=:all:", *(f"--platform={one}" for one in platforms)]
        tools.run("python", "-m", "pip", "download", "--dest", folder, *options, *requirements)

    return sorted(cache.made(name, [*requirements, *platforms], fetch).glob("*.whl"))


def source(requirement: str) -> Path:
    """An unpacked sdist. pip would start to build it, and matplotlib's build downloads more."""

    def fetch(folder: Path) -> None:
        lines = (line.split("=", 1) for line in tools.run("pip", "config", "list").splitlines())
        indexes = [ast.literal_eval(value) for key, value in lines if key.endswith(".index-url")]
        options = [f"--index-url={index}" for index in indexes]
        tools.run("unearth", "--no-binary", *options, "--download", folder, requirement)

    return _unpacked(requirement.partition("=")[0], requirement, fetch)


@functools.cache
def npm_package(requirement: str) -> Path:
    """Unpacked, and not installed: none of its scripts runs."""

    def fetch(folder: Path) -> None:
        tools.run("npm", "pack", "--ignore-scripts", requirement, folder=folder)

    return _unpacked(requirement.partition("@")[0], requirement, fetch)


def _unpacked(name: str, requirement: str, fetch: Callable[[Path], None]) -> Path:
    def make(folder: Path) -> None:
        fetch(folder)
        (archive,) = folder.iterdir()
        tools.call("tar", "-xzf", archive, "--strip-components=1", folder=folder)
        archive.unlink()

    return cache.made(f"source-{name}", [requirement], make)
