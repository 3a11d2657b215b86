"""Compiled kernels on disk, by content. A cache that cannot be used only makes things slower."""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs

_DIGEST_BYTES = hashlib.sha256().digest_size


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
    return elf if hashlib.sha256(elf).digest() == digest else None


def store(key: str, elf: bytes) -> None:
    """Written aside and then renamed, so that another process never sees half an entry."""
    with contextlib.suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder(), suffix=".part", delete=False) as part:
            part.write(hashlib.sha256(elf).digest() + elf)
        Path(part.name).replace(folder() / key)
