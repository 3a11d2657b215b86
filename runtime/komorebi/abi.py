"""The kernels' headers, for host code that must agree with them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from komorebi._base import arguments, sources
from komorebi._base.cpp_text import without_comments
from komorebi._toolchain import tools

__all__ = ["HeaderError", "Headers", "headers", "struct_fields"]

_DEVICE = ("km_command", "km_worker", "km_group", "km_port", "km_messages", "km_broadcast")
_BRACES = re.compile(r"[{}]")
_MEMBERS = re.compile(
    r"\s*(?:\w+\s*:\s*)?(?:(?:const|volatile)\s+)*(?:std::)?uint32_t\s+(.*)", re.DOTALL
)


class HeaderError(ValueError):
    """A header does not hold what was asked for."""


@dataclass(frozen=True)
class Headers:
    """What `headers` returns."""

    device: tuple[Path, ...]
    """The `km::` headers. The last defines `BroadcastArgs`."""


def headers() -> Headers:
    """Where the runtime's headers are."""
    return Headers(tuple(tools.INCLUDE / f"komorebi/device/{name}.hpp" for name in _DEVICE))


def struct_fields(path: str | os.PathLike[str], name: str) -> list[str]:
    """The names of a struct's `uint32_t` members, in order."""
    header = sources.as_path(path, "path")
    if not isinstance(name, str):
        raise arguments.WrongKind(f"name must be a struct's name, not {arguments.shown(name)}")
    if not header.is_file():
        raise HeaderError(f"cannot look for struct {name}: {sources.describe_missing(header)}")
    text = without_comments(sources.as_text(sources.read_source(header)), keep_literals=False)
    start = re.search(rf"\bstruct\s+(?:alignas\([^)]*\)\s*)?{re.escape(name)}\s*\{{", text)
    if start is None:
        raise HeaderError(f"{header.name} defines no struct {name}")
    fields = []
    for declaration in _own_level(text[start.end() :], header, name).split(";"):
        members = _MEMBERS.fullmatch(declaration)
        if members and not re.match(r"\w+\s*\(", members[1]):
            fields += re.findall(r"(?:^|,)\s*([A-Za-z_]\w*)", members[1])
    return fields


def _own_level(text: str, header: Path, name: str) -> str:
    """The text up to the struct's closing brace, without what nested braces hold."""
    kept, depth, since = "", 0, 0
    for brace in _BRACES.finditer(text):
        if depth == 0:
            kept += text[since : brace.start()]
        depth += 1 if brace[0] == "{" else -1
        since = brace.end()
        if depth < 0:
            return kept
        if depth == 0 and not text[since:].lstrip().startswith((",", ";")):
            kept += ";"  # a member function's body has ended
    raise HeaderError(f"struct {name} in {header.name} has no closing brace")
