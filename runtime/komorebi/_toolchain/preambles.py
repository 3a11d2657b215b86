"""The headers that a kernel includes first, precompiled once the kernel is being edited.

Precompiling costs as much as one build, so it waits for the second build with the same options.
"""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from komorebi._toolchain import tools

# A comment that ends in a backslash hides the next line, so it ends the preamble. So does a path
# with `..` in it, which could be one of the kernel's own files under another name.
_LINE = re.compile(r'\s*(?:#\s*include\s*["<](?P<header>\w+(?:[/.]\w+)*)[">]\s*)?(?://[^\\]*)?')
# This build must fail on a use of a deprecated macro, and a precompiled header forgets those.
_UNPACK_ALONE = "-DKM_MESSAGES_ON_EVERY_CPU=0"
_MOST_KEPT = 12  # each takes from 1 to 10 MB
# By headers and options. Empty after one build, and then the precompiled header.
_kept: dict[tuple[str, ...], bytes] = {}


class Preamble:
    def __init__(self, text: str, own_files: Collection[str], options: Sequence[str]) -> None:
        headers = _first_headers(text, own_files)
        self._options = [*options, *(word for one in headers for word in ("-include", one))]
        # An own file, such as a `math.h`, can take the place of one that these headers include.
        self._key = (*self._options, *own_files)

    @property
    def is_familiar(self) -> bool:
        return self._key in _kept and _UNPACK_ALONE not in self._options

    def keep(self, precompiled: bytes = b"") -> None:
        _kept[self._key] = _kept.pop(self._key, b"") or precompiled
        for oldest in list(_kept)[:-_MOST_KEPT]:
            _kept.pop(oldest, None)

    def write_to(self, target: Path) -> bool:
        """False if it has still to be precompiled."""
        return target.write_bytes(_kept.get(self._key, b"")) > 0

    def arguments(self, target: Path) -> list[str]:
        return tools.precompile_arguments(self._options, target)


def _first_headers(text: str, own_files: Collection[str]) -> list[str]:
    headers = []
    for line in text.split("\n"):
        if not (found := _LINE.fullmatch(line)):
            break
        if header := found["header"]:
            if any(f"/{name}".endswith(f"/{header}") for name in own_files):
                break
            headers.append(header)
    return headers
