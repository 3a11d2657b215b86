"""The programs that build the site. They are installed in the cache, and nowhere else."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from web.build import cache

_RATTLER = "py-rattler==0.30.0"
_MICROMAMBA = "micromamba=2.8.1"
_INSTALL_WITH_RATTLER = """
import asyncio, sys, rattler
async def install(name, folder):
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], [name], virtual_packages=machine)
    await rattler.install(packages, folder, show_progress=False)
asyncio.run(install(*sys.argv[1:]))
"""


def call(*command: str | Path, folder: Path | None = None, **variables: str) -> str:
    """What it prints, which is shown only if it fails."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nThis failed: {' '.join(map(str, command))[:500]}")
    return done.stdout


def run(program: str, *arguments: str | Path, folder: Path | None = None, **variables: str) -> str:
    """Calls one of the installed programs."""
    programs = prefix() / "bin"
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    return call(programs / program, *arguments, folder=folder, PATH=path, **variables)


def pins(name: str) -> list[str]:
    lines = (cache.PINS / name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@functools.cache
def prefix() -> Path:
    def install(folder: Path) -> None:
        print("Installing Emscripten, Node and JupyterLite into", cache.FOLDER, flush=True)
        folder.rmdir()  # micromamba wants to make it
        options = ["--yes", "--quiet", "--root-prefix", str(cache.FOLDER / "conda-packages")]
        call(_micromamba(), "create", *options, "-p", folder, "-c", "conda-forge", *programs)
        call(folder / "bin/python", "-m", "pip", "install", "--no-deps", "--no-compile", *packages)

    programs, packages = pins("conda.txt"), pins("tools.txt")
    # It holds its own path, so a cache that has moved needs another.
    return cache.made("tools", [str(cache.FOLDER), *programs, *packages], install)


def site_packages() -> Path:
    return prefix() / "lib/python3.14/site-packages"


def _micromamba() -> str | Path:
    """The machine's own, or else conda-forge's. PyPI has none, but it has conda's installer."""

    def install(folder: Path) -> None:
        call(sys.executable, "-m", "pip", "install", "--target", folder / "rattler", _RATTLER)
        script = ["-c", _INSTALL_WITH_RATTLER, _MICROMAMBA, str(folder / "prefix")]
        packages = str(folder / "packages")
        call(sys.executable, *script, PYTHONPATH=f"{folder}/rattler", RATTLER_CACHE_DIR=packages)

    return (
        shutil.which("micromamba")
        or cache.made("micromamba", [_MICROMAMBA], install) / "prefix/bin/micromamba"
    )
