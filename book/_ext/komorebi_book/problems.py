"""The `km-problems` directive: a table of the problems and their marks."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from komorebi.course._copies.problem_list import problems_as_markdown


class Problems(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        self.env.note_reread()
        [table] = self.parse_text_to_nodes(problems_as_markdown())
        assert isinstance(table, nodes.table)
        table["classes"].append("km-problems")  # the site adds the reader's bests to it
        return [table]


def setup(app: Sphinx) -> None:
    app.add_directive("km-problems", Problems)
