"""The `km-rules` directive, which lists the card's own table of rules."""

from itertools import groupby

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from komorebi._base.rules import Rule, table
from komorebi.course._checking.catalogue import lessons

from .lesson_pages import page_of
from .markdown import plain

_FIRST_TOPICS = ("Circular buffers", "NoC", "Compute", "Arguments, memory and control")
_OUTCOMES = {
    "warning": "Warning",
    "error": "`KernelFault`",
    "fatal": "`KernelFault`",
    "timeout": "`CommandTimeout`",
    "load": "`ProgramError`",
}


def _order(rule: Rule) -> tuple[int, str, int, str]:
    known = rule.topic in _FIRST_TOPICS
    rank = _FIRST_TOPICS.index(rule.topic) if known else len(_FIRST_TOPICS)
    return rank, rule.topic, rule.lesson, rule.id


def _lesson(number: int) -> str:
    return f"[lesson {number}](/{page_of(lessons()[number])}.ipynb)"


def as_markdown() -> str:
    lines = []
    for topic, rules in groupby(sorted(table().values(), key=_order), lambda r: r.topic):
        lines += [f"## {topic}", ""]
        for rule in rules:
            outcome = _OUTCOMES[rule.severity]
            lines += [
                f"**`{rule.id}`** ({outcome}, {_lesson(rule.lesson)})",
                f": {rule.what}",
                f": *On a real card:* {plain(rule.on_card)}",
                f": *To fix it:* {plain(rule.advice)}",
                "",
            ]
    return "\n".join(lines)


class Rules(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return self.parse_text_to_nodes(as_markdown(), allow_section_headings=True)


def setup(app: Sphinx) -> None:
    app.add_directive("km-rules", Rules)
