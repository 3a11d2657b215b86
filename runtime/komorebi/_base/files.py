"""Writing a file so that a full disk, Ctrl-C or a second process never sees half of it."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


@contextlib.contextmanager
def replacing(path: Path, *, durable: bool = True, mode: int | None = None) -> Iterator[BinaryIO]:
    """A draft, which takes the place of `path` once it is whole. An error names `path`.

    A file keeps its permissions unless `mode` is given. One that need not be `durable` does not
    wait for the disk.
    """
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        draft.touch(mode or 0o666, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())  # a network disk may only now say that it is full
        if mode is None:
            with contextlib.suppress(OSError):  # it is new, or the disk has no permissions
                shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
