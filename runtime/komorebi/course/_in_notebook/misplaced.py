"""Notices a cell magic of ours that IPython misses: one below the first line, or mistyped."""

import re

from komorebi.course._notebook import Magic, parse_magic

_MAGIC_LINE = re.compile(r"^[ \t]*%%(kernel|change|cta|exercise)\b", re.MULTILINE)
# Only at the start of a cell: further down, `% cta` may be Python's remainder.
_WRONG_PREFIX = re.compile(r"\s*%+[ \t]*(?=(kernel|change|cta|exercise)\s)")


def misplaced_magic(source: str) -> Magic | None:
    if parse_magic(source):
        return None
    if prefix := _WRONG_PREFIX.match(source):
        return parse_magic(f"%%{source[prefix.end() :]}")
    if not (found := _MAGIC_LINE.search(source)):
        return None
    above = source[: found.start()]
    is_quoted = above.count('"""') % 2 or above.count("'''") % 2
    return None if is_quoted else parse_magic(source[found.start() :])


def advice_for(magic: Magic) -> str:
    line = f"%%{magic.name} {magic.argument}".strip()
    comment = "#" if re.search(r"\.py\b", magic.argument) else "//"
    return (
        f"`{line}` must be the first line of its cell, spelt just so. Move anything above it: "
        f"a comment can go below it, after {comment}, and Python code needs a cell of its own."
    )
