"""Text that is safe to print, whoever wrote it."""

import re
from collections.abc import Sequence


def printable(text: str, keep: str = "\n\t") -> str:
    """Spells out what could steer a terminal, or could not be saved as XML or UTF-8."""
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    return printable(text, keep="")


def table(rows: Sequence[Sequence[str]]) -> str:
    rows = [list(map(one_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def some_of(names: Sequence[str], most: int = 20) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def not_a_formula(text: str) -> str:
    """For a CSV cell. A spreadsheet that splits at semicolons starts a new cell after each."""
    return re.sub(r"""(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""", r"\1'", text)
