"""Folds the output of a cell that is tagged `prediction`, since it gives the answer away."""

from docutils import nodes
from sphinx.application import Sphinx

OPENING = '<details class="km-prediction"><summary>Show what happened</summary>'


def fold_outputs(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for output in list(doctree.findall(nodes.container)):
        cell = output.parent
        if output.get("nb_element") == "cell_code_output" and "tag_prediction" in cell["classes"]:
            before, after = (nodes.raw("", text, format="html") for text in (OPENING, "</details>"))
            at = cell.index(output)
            cell.insert(at + 1, after)
            cell.insert(at, before)


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", fold_outputs)
