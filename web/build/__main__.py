"""Adds to a built book all that runs its lessons."""

import argparse
import shutil
from pathlib import Path

from web.build import cache, lite, python

_PARTS = {
    "python": python.write,
    "lite": lite.write,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m web.build", description=__doc__)
    parser.add_argument("--site", type=Path, default=cache.ROOT / "_build/html")
    parser.add_argument("parts", nargs="*", help=f"only these, of: {', '.join(_PARTS)}")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(_PARTS):
        parser.error(f"the site has no part called {unknown.pop()}")
    options.site.mkdir(parents=True, exist_ok=True)
    for name in options.parts or _PARTS:
        folder = options.site.resolve() / name
        shutil.rmtree(folder, ignore_errors=True)
        _PARTS[name](folder)


if __name__ == "__main__":
    main()
