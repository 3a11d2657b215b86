"""Compiled kernels on disk, by content. A cache that cannot be used only makes things slower."""

import contextlib
import hashlib
import itertools
import os
import shutil
from pathlib import Path

import platformdirs

from komorebi._base.files import replacing

_DIGEST_BYTES = hashlib.sha256().digest_size
_MOST_BYTES = 100_000_000
_MOST_ENTRY_BYTES = 8_000_000
_STORES_BETWEEN_TRIMS = 200
_stores = itertools.count()


def folder() -> Path:
    return (
        Path(os.environ.get("KM_CACHE_DIR") or platformdirs.user_cache_dir("komorebi")) / "kernels"
    )


def fetch(key: str) -> bytes | None:
    entry = folder() / key
    try:
        # A pipe or a device in its place could be read for ever.
        if not entry.is_file() or entry.stat().st_size > _DIGEST_BYTES + _MOST_ENTRY_BYTES:
            return None
        stored = entry.read_bytes()
    except OSError:
        return None
    digest, elf = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
    if _digest(key, elf) != digest:
        return None
    with contextlib.suppress(OSError):
        os.utime(entry)  # so that what is in use is the last to go
    return elf


def store(key: str, elf: bytes) -> None:
    if len(elf) > _MOST_ENTRY_BYTES:
        return
    entry = folder() / key
    with contextlib.suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        if entry.is_dir() and not entry.is_symlink():  # all else gives way to the new file
            shutil.rmtree(entry)
        with replacing(entry, durable=False, mode=0o600) as file:
            file.write(_digest(key, elf) + elf)
    if next(_stores) % _STORES_BETWEEN_TRIMS == 0:
        _trim()


def _digest(key: str, elf: bytes) -> bytes:
    """It covers the key, so that a whole entry under another's name is damage too."""
    return hashlib.sha256(key.encode() + elf).digest()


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
