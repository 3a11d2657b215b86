"""Joins the pieces in which a cell's printing arrives.

myst-nb's own `nb_merge_streams` adds and drops line breaks at the joins, and moves later text
above a cell's pictures.
"""

import re

from docutils import nodes
from sphinx.application import Sphinx

_OVERWRITTEN = re.compile(r"^.*\r(?=[^\n])", re.M)  # as by a progress bar


def _stream_of(node: nodes.Node | None) -> set[str]:
    classes = set(node["classes"]) if isinstance(node, nodes.literal_block) else set()
    return classes & {"stream", "stderr"} if "output" in classes else set()


def join_streams(app: Sphinx, doctree: nodes.document) -> None:
    for block in list(doctree.findall(nodes.literal_block)):
        if not _stream_of(block):
            continue
        text, before = block.rawsource, block.previous_sibling()
        if isinstance(before, nodes.literal_block) and _stream_of(before) == _stream_of(block):
            text = before.rawsource + text
            block.parent.remove(before)
        block.rawsource = _OVERWRITTEN.sub("", text)
        block[:] = [nodes.Text(block.rawsource)]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", join_streams)
