"""Writing files so that a full disk, or Ctrl-C, leaves the old one whole."""

import contextlib
import os
import shutil
from pathlib import Path


def can_write(path: Path) -> bool:
    """Whether `path` can be written to, or else made."""
    nearest = next(one for one in (path, *path.absolute().parents) if os.path.lexists(one))
    return os.access(nearest, os.W_OK)


def write_whole(path: Path, data: bytes) -> None:
    """All or nothing. An error names `path`."""
    partial = path.with_name(f".partial-{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # a network disk may only now say that it is full
        with contextlib.suppress(OSError):  # it is new, or the disk has no permissions
            shutil.copymode(path, partial)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def write_output(path: Path, data: bytes) -> None:
    """For a path that the user named, which may be a link or a device such as /dev/stdout."""
    is_special = path.is_symlink() or (path.exists() and not path.is_file())
    if is_special or not can_write(path.parent):
        path.write_bytes(data)
    else:
        write_whole(path, data)
