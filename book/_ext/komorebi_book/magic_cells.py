"""Colours and numbers the cells that hold files: myst-nb knows one language per notebook."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Generic
from sphinx.application import Sphinx

MAGIC = re.compile(r"\s*%%(kernel|change|cta|exercise)\b.*\n?")
# In an answer of several files.
NEXT_FILE = re.compile(r"^([ \t]*%%kernel\b.*\n?)", re.MULTILINE)


class MagicCellLexer(Lexer):
    """Some `language` under a cell magic's line, and C++ under each further one."""

    language: str

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        magic = MAGIC.match(text)
        heading = magic[0] if magic else ""
        parts = [heading, *NEXT_FILE.split(text[len(heading) :])]
        start, language = 0, self.language
        for heading, source in zip(parts[::2], parts[1::2], strict=True):
            yield start, Generic.Heading, heading
            start += len(heading)
            for position, token, value in get_lexer_by_name(language).get_tokens_unprocessed(
                source
            ):
                yield start + position, token, value
            start, language = start + len(source), "cpp"


class KernelCellLexer(MagicCellLexer):
    language = "cpp"


class ChangeCellLexer(MagicCellLexer):
    language = "diff"


class CtaCellLexer(MagicCellLexer):
    language = "rust"  # whose words and comments are the nearest


class PythonCellLexer(MagicCellLexer):
    language = "python"


def _language(magic: re.Match[str]) -> str:
    line = magic[0].strip()
    if magic[1] == "change":
        return "change-cell"
    if magic[1] == "cta" or line.endswith(".ph"):
        return "cta-cell"
    return "kernel-cell" if re.search(r"\.(cpp|hpp|h|c)$", line) else "python-cell"


def mark_cells(app: Sphinx, doctree: nodes.document) -> None:
    for block in doctree.findall(nodes.literal_block):
        if "output" not in block["classes"] and (magic := MAGIC.match(block.astext())):
            block["language"] = _language(magic)
            # A lesson may show broken code on purpose, which is no reason to warn.
            block["force"] = True
            # The card's reports give a cell's line numbers, and for a change the original's.
            block["linenos"] = magic[1] != "change"


def setup(app: Sphinx) -> None:
    app.add_lexer("kernel-cell", KernelCellLexer)
    app.add_lexer("change-cell", ChangeCellLexer)
    app.add_lexer("cta-cell", CtaCellLexer)
    app.add_lexer("python-cell", PythonCellLexer)
    app.connect("doctree-read", mark_cells)
