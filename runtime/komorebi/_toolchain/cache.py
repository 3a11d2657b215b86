"""Compiled kernels on disk, by content. A cache that cannot be used only makes things slower."""

import contextlib
import hashlib
import itertools
import os
import tempfile
from pathlib import Path

import platformdirs

_DIGEST_BYTES = hashlib.sha256().digest_size
_MOST_BYTES = 100_000_000
_STORES_BETWEEN_TRIMS = 200
_stores = itertools.count()


def folder() -> Path:
    return (
        Path(os.environ.get("KM_CACHE_DIR") or platformdirs.user_cache_dir("komorebi")) / "kernels"
    )


def fetch(key: str) -> bytes | None:
    try:
        stored = (folder() / key).read_bytes()
    except OSError:
        return None
    digest, elf = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    if hashlib.sha256(elf).digest() != digest:
        return None
    with contextlib.suppress(OSError):
        (folder() / key).touch()  # so that what is in use is the last to go
    return elf


def store(key: str, elf: bytes) -> None:
    """Written aside and then renamed, so that another process never sees half an entry."""
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder(), suffix=".part", delete=False) as part:
            part.write(hashlib.sha256(elf).digest() + elf)
        Path(part.name).replace(folder() / key)
    if next(_stores) % _STORES_BETWEEN_TRIMS == 0:
        _trim()


def _trim() -> None:
    """Deletes the entries that were used longest ago, until the rest fit."""
    entries = []
    with contextlib.suppress(OSError):
        for path in folder().iterdir():
            with contextlib.suppress(OSError):  # another process may be trimming too
                status = path.stat()
                entries.append((status.st_mtime, status.st_size, path))
    room = _MOST_BYTES
    for _, size, path in sorted(entries, reverse=True):
        room -= size
        if room < 0:
            with contextlib.suppress(OSError):
                path.unlink()
