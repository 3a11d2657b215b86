"""The `km-rules` directive, which lists the card's own table of rules."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from komorebi.course._copies.rule_list import rules_as_markdown


class Rules(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        return self.parse_text_to_nodes(rules_as_markdown(), allow_section_headings=True)


def setup(app: Sphinx) -> None:
    app.add_directive("km-rules", Rules)
