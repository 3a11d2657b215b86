"""Adds to a built book all that runs its lessons."""

import argparse
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from web.build import cache, licences, lite, python, tools


def _compiler(target: Path) -> None:
    def pack(folder: Path) -> None:
        with cache.held("compiler-work") as work:
            command = [sys.executable, "-m", "web.compiler", str(folder), "--cache", str(work)]
            tools.call(*command, folder=cache.ROOT)

    inputs: cache.Inputs = [cache.ROOT / "web/compiler", metadata.version("ziglang")]
    shutil.copytree(cache.made("compiler", inputs, pack), target)


def _page(target: Path) -> None:
    source = cache.ROOT / "web/page"
    pinned = [source / name for name in (".npmrc", "package.json", "package-lock.json")]

    def install(folder: Path) -> None:
        for file in pinned:
            shutil.copy(file, folder)
        tools.run("npm", "ci", "--ignore-scripts", folder=folder)

    def bundle(folder: Path) -> None:
        libraries = cache.made("page-libraries", pinned, install)
        ignored = shutil.ignore_patterns("node_modules")
        copy = shutil.copytree(source, folder / "source", ignore=ignored)
        (copy / "node_modules").symlink_to(libraries / "node_modules")
        tools.run("node", "build.mjs", folder / "page", folder=copy)

    shutil.copytree(cache.made("page", [source], bundle) / "page", target)


_FOLDERS = {"compiler": _compiler, "python": python.write, "lite": lite.write, "page": _page}


def main() -> None:
    parser = argparse.ArgumentParser("python -m web.build", description=__doc__)
    parser.add_argument("--site", type=Path, default=cache.ROOT / "_build/html")
    parser.add_argument("folders", nargs="*", help=f"only these, of: {', '.join(_FOLDERS)}")
    options = parser.parse_args()
    if unknown := set(options.folders) - set(_FOLDERS):
        parser.error(f"the site has no folder called {unknown.pop()}")
    site = options.site.resolve()
    site.mkdir(parents=True, exist_ok=True)

    def write(name: str) -> None:
        shutil.rmtree(site / name, ignore_errors=True)
        _FOLDERS[name](site / name)

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, options.folders or _FOLDERS))
    licences.write(site / "licences.html")


if __name__ == "__main__":
    main()
