"""Pieces of HTML output. They carry no script, and suit light and dark themes alike."""

import re
from collections.abc import Iterable
from html import escape
from pathlib import PurePath

from pygments import format as formatted
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.token import Generic

from komorebi._findings import Finding, report_of

# JupyterLab and the book both colour Pygments' classes.
_FORMATTER = HtmlFormatter(cssclass="highlight", prestyles="margin:0;padding:0.6em")
# Pygments takes a tenth of a second to tell by itself. Rust is the nearest to the CTA language.
_LANGUAGES = {".c": "c", ".ph": "rust", ".py": "python", ".txt": "text"}


def folded(summary: str, body: str) -> str:
    """`body`, which is HTML, behind a line that opens it."""
    return (
        f'<details style="margin:0.35em 0"><summary style="cursor:pointer">{escape(summary)}'
        f'</summary><div style="margin:0.35em 0">{body}</div></details>'
    )


def listing(file_name: str, source: str, heading: str = "") -> str:
    lexer = get_lexer_by_name(_LANGUAGES.get(PurePath(file_name).suffix, "cpp"))
    opening = [(Generic.Heading, f"{heading}\n")] if heading else []
    return str(formatted([*opening, *lexer.get_tokens(source)], _FORMATTER))


def report(text: str, findings: Iterable[Finding]) -> str:
    """`text` quotes these findings, whose paragraphs are here left for the page to wrap."""
    for finding in findings:
        text = text.replace(str(finding), report_of(finding, None))
    style = (
        "white-space:pre-wrap;text-indent:2ch hanging each-line;max-width:110ch;"
        "word-break:normal;overflow-wrap:break-word;"
        "margin:0.5em 0;padding:0;border:0;background:none"
    )
    return f'<pre style="{style}">{escape(text)}</pre>'


def prose(text: str) -> str:
    """A paragraph, in which `backticks` mark code."""
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
    return f'<p style="margin:0.35em 0">{marked}</p>'


def panel(kind: str, colour: str, heading: str, body: str, line: str = "solid") -> str:
    style = f"border-left:5px {line} {colour};background:{colour}14;padding:0.6em 0.9em"
    # The second and third classes keep MathJax away from dollar signs in a learner's code.
    return (
        f'<div class="km-{kind} tex2jax_ignore mathjax_ignore" style="{style}">'
        f"<strong>{escape(heading)}</strong>{body}</div>"
    )
