"""Writing files so that a full disk, or Ctrl-C, leaves the old one whole."""

import os
from pathlib import Path

from komorebi._base.files import replacing


def can_write(path: Path) -> bool:
    """Whether `path` can be written to, or else made."""
    nearest = next(one for one in (path, *path.absolute().parents) if os.path.lexists(one))
    return os.access(nearest, os.W_OK)


def write_whole(path: Path, data: bytes) -> None:
    """All or nothing, in a folder that is made if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(data)


def write_output(path: Path, data: bytes) -> None:
    """For a path that the user named, which may be a link or a device such as /dev/stdout."""
    is_special = path.is_symlink() or (path.exists() and not path.is_file())
    if is_special or not can_write(path.parent):
        path.write_bytes(data)
    else:
        write_whole(path, data)
