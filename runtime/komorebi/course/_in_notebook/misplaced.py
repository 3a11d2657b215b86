"""Notices a cell magic of ours that is not on its cell's first line, where IPython misses it."""

import re

from komorebi.course._notebook import Magic, parse_magic

_MAGIC_LINE = re.compile(r"^[ \t]*%%(kernel|cta|exercise)\b", re.MULTILINE)


def misplaced_magic(source: str) -> Magic | None:
    found = _MAGIC_LINE.search(source)
    if not found or parse_magic(source):
        return None
    above = source[: found.start()]
    is_quoted = above.count('"""') % 2 or above.count("'''") % 2
    return None if is_quoted else parse_magic(source[found.start() :])


def advice_for(magic: Magic) -> str:
    line = f"%%{magic.name} {magic.argument}".strip()
    comment = "#" if re.search(r"\.py\b", magic.argument) else "//"
    return (
        f"`{line}` must be the first line of its cell. Move what is above it: a comment can go "
        f"below it, after {comment}, and Python code needs a cell of its own."
    )
