"""What the build keeps between runs. Checkouts may share it."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PINS = Path(__file__).with_name("pins")
FOLDER = Path(
    os.environ.get("KM_WEB_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "komorebi-web"
).resolve()
_VERSIONS_KEPT = 4

Inputs = Iterable[str | bytes | Path]


def files_in(folder: Path) -> list[Path]:
    """In order, and without what tools leave behind."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = set(folders) - {"__pycache__", ".ipynb_checkpoints", "node_modules"}
        found += (Path(parent, name) for name in names)
    return sorted(found)


def digest(inputs: Inputs) -> str:
    """Of texts, and of what files and folders hold, wherever they are."""
    summary = hashlib.sha256()
    for one in inputs:
        if not isinstance(one, Path):
            summary.update((one.encode() if isinstance(one, str) else one) + b"\0")
            continue
        for file in files_in(one) if one.is_dir() else [one]:
            summary.update(f"{file.relative_to(one)}\0".encode() + file.read_bytes())
    return summary.hexdigest()[:16]


@contextlib.contextmanager
def held(name: str) -> Iterator[Path]:
    """A folder of the cache, which other builds wait for meanwhile."""
    (FOLDER / name).mkdir(parents=True, exist_ok=True)
    with (FOLDER / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield FOLDER / name


def made(name: str, inputs: Inputs, make: Callable[[Path], object]) -> Path:
    """The folder that `make` fills, now or in an earlier build with the same inputs."""
    with held(name) as versions:
        result = versions / digest(inputs)
        done = result.with_suffix(".done")
        if not done.exists():
            started = time.monotonic()
            shutil.rmtree(result, ignore_errors=True)
            result.mkdir()
            make(result)
            print(f"Made {name} in {time.monotonic() - started:.0f} s.", flush=True)
        done.touch()
        by_last_use = sorted(versions.glob("*.done"), key=lambda mark: mark.stat().st_mtime)
        for mark in by_last_use[:-_VERSIONS_KEPT]:
            mark.unlink()
            shutil.rmtree(mark.with_suffix(""))
    return result
