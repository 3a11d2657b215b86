"""A temporary folder for the compiler's files."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from komorebi._errors import CompilerFailed, ProgramError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_ENOUGH_BYTES = 1 << 20  # for the files of any ordinary build
_ADVICE = "Make room there, or name another folder in TMPDIR and start Python again."


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A failure inside it that is the disk's fault says so, and does not blame the source."""
    try:
        parent = tempfile.gettempdir()
    except OSError as error:
        raise CompilerFailed(f"Nothing can be compiled: {error.strerror}. {_ADVICE}") from None
    full = f"Nothing can be compiled: the temporary folder {parent} is full. {_ADVICE}"
    try:
        made = tempfile.TemporaryDirectory(prefix="komorebi-", ignore_cleanup_errors=True)
    except OSError as error:
        unusable = f"Nothing can be compiled in the temporary folder {parent}: {error.strerror}."
        raise CompilerFailed(full if error.errno in _NO_ROOM else unusable) from None
    with made as folder:
        try:
            yield Path(folder)
        except OSError as error:
            if error.errno in _NO_ROOM:
                raise CompilerFailed(full) from None
            raise
        except ProgramError:
            # On a full disk the compiler and the linker fail in many ways, so the disk is asked.
            if _is_full(folder):
                raise CompilerFailed(full) from None
            raise


def _is_full(folder: str) -> bool:
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(_ENOUGH_BYTES))
    except OSError as error:
        return error.errno in _NO_ROOM
    return False
