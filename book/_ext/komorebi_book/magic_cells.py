"""Colours and numbers the cells that hold a file: myst-nb knows one language per notebook."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Generic
from sphinx.application import Sphinx

MAGIC = re.compile(r"\s*%%(kernel|cta|exercise)\b.*\n?")


class MagicCellLexer(Lexer):
    """Some `language` under a cell magic's line."""

    language: str

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        magic = MAGIC.match(text)
        start = magic.end() if magic else 0
        yield 0, Generic.Heading, text[:start]
        tokens = get_lexer_by_name(self.language).get_tokens_unprocessed(text[start:])
        for position, token, value in tokens:
            yield start + position, token, value


class KernelCellLexer(MagicCellLexer):
    language = "cpp"


class CtaCellLexer(MagicCellLexer):
    language = "rust"  # whose words and comments are the nearest


class PythonCellLexer(MagicCellLexer):
    language = "python"


def _language(magic: re.Match[str]) -> str:
    line = magic[0].strip()
    if magic[1] == "cta" or line.endswith(".ph"):
        return "cta-cell"
    return "kernel-cell" if re.search(r"\.(cpp|hpp|h|c)$", line) else "python-cell"


def mark_cells(app: Sphinx, doctree: nodes.document) -> None:
    for block in doctree.findall(nodes.literal_block):
        if "output" not in block["classes"] and (magic := MAGIC.match(block.astext())):
            block["language"] = _language(magic)
            # A lesson may show broken code on purpose, which is no reason to warn.
            block["force"] = True
            block["linenos"] = True  # the card's reports give a cell's line numbers


def setup(app: Sphinx) -> None:
    app.add_lexer("kernel-cell", KernelCellLexer)
    app.add_lexer("cta-cell", CtaCellLexer)
    app.add_lexer("python-cell", PythonCellLexer)
    app.connect("doctree-read", mark_cells)
