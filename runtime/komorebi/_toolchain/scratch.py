"""A temporary folder for the compiler's files."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from komorebi._errors import ProgramError

_NO_ROOM = [os.strerror(number) for number in (errno.ENOSPC, errno.EDQUOT)]
_ADVICE = "Make room there, or name another folder in TMPDIR and start Python again."


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A failure inside it that is the disk's fault says so, and does not blame the source."""
    try:
        parent = tempfile.gettempdir()
    except OSError as error:
        raise ProgramError(f"Nothing can be compiled: {error.strerror}. {_ADVICE}") from None
    full = f"Nothing can be compiled: the temporary folder {parent} is full. {_ADVICE}"
    try:
        made = tempfile.TemporaryDirectory(prefix="komorebi-", ignore_cleanup_errors=True)
    except OSError as error:
        unusable = f"Nothing can be compiled in the temporary folder {parent}: {error.strerror}."
        raise ProgramError(full if error.strerror in _NO_ROOM else unusable) from None
    with made as folder:
        try:
            yield Path(folder)
        except (OSError, ProgramError) as error:
            if any(words in str(error) for words in _NO_ROOM):
                raise ProgramError(full) from None
            raise
