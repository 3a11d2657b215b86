"""Colours kernel cells as C++: myst-nb knows only one language per notebook."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from docutils import nodes
from pygments.lexers.c_cpp import CppLexer
from pygments.token import Generic
from sphinx.application import Sphinx

LANGUAGE = "kernel-cell"
CPP_MAGIC = re.compile(r"\s*%%(kernel\b|cta\b|exercise\b.*\.(cpp|hpp|h|c|ph)\b).*\n?")


class KernelCellLexer(CppLexer):
    """C++ under a cell magic's line."""

    def get_tokens_unprocessed(
        self, text: str, stack: Iterable[str] = ("root",)
    ) -> Iterator[tuple[int, Any, str]]:
        magic = CPP_MAGIC.match(text)
        start = magic.end() if magic else 0
        yield 0, Generic.Heading, text[:start]
        tokens = super().get_tokens_unprocessed(text[start:], stack)  # type: ignore[no-untyped-call]
        for position, token, value in tokens:
            yield start + position, token, value


def mark_cpp_cells(app: Sphinx, doctree: nodes.document) -> None:
    for block in doctree.findall(nodes.literal_block):
        is_output = "output" in block["classes"]
        if not is_output and CPP_MAGIC.match(block.astext()):
            block["language"] = LANGUAGE
            # A lesson may show broken C++ on purpose, which is no reason to warn.
            block["force"] = True


def setup(app: Sphinx) -> None:
    app.add_lexer(LANGUAGE, KernelCellLexer)
    app.connect("doctree-read", mark_cpp_cells)
