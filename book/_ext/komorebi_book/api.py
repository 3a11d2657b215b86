"""Fits autodoc to our docstrings, which are Markdown."""

import re
from typing import Any

from docutils import nodes
from myst_parser.parsers.sphinx_ import MystParser
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.util import inspect
from sphinx.util.docutils import SphinxDirective, new_document

# Only the runtime makes these, so their constructors' arguments are not public.
RETURNED_ONLY = {
    *("CpuNode", "Event", "Finding", "GraphError", "GraphResult", "Handler", "Headers", "Kernel"),
    *("Label", "Launch", "Node", "Register", "Run", "Sent", "Tensor", "Thread", "ThreadResult"),
    *("HostRecord", "ThreadRun", "Trace", "Trial", "Tuning"),
}
CLASS_OR_ITS_MEMBER = re.compile(r"(?:km\.)?([A-Z][a-z]\w+(?:\.\w+)?)")


class Markdown(SphinxDirective):
    """A docstring. The classes that it names become links."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        document = new_document(self.get_source_info()[0], self.state.document.settings)
        MystParser().parse("\n".join(self.content), document)
        for literal in list(document.findall(nodes.literal)):
            if named := CLASS_OR_ITS_MEMBER.fullmatch(literal.astext()):
                link = pending_xref(
                    refdomain="py", reftype="obj", reftarget=named[1], refspecific=True
                )
                link["py:module"] = self.env.ref_context.get("py:module")
                literal.parent.replace(literal, link)
                link += literal
        return list(document.children)


def as_markdown(app: Sphinx, kind: str, name: str, member: Any, _: Any, lines: list[str]) -> None:
    if kind == "method" and not name.endswith(f".{member.__name__}"):
        lines[:] = [f"Another name for `{member.__name__}`."]
    if lines and lines[0].startswith("Alias for field number"):  # a NamedTuple's own wording
        lines.clear()
    if lines:
        lines[:] = [".. km-markdown::", "", *(f"   {line}" for line in lines), ""]


def constructor(app: Sphinx, kind: str, name: str, member: Any, *_: Any) -> tuple[str, str] | None:
    if kind == "exception" or (kind == "class" and member.__name__ in RETURNED_ONLY):
        return "", ""
    if kind == "class":  # autodoc would prefer a widget's inherited `__new__`
        signature = inspect.signature(member.__init__, bound_method=True)
        return inspect.stringify_signature(signature, show_annotation=False), ""
    return None


def public_bases(app: Sphinx, name: str, member: Any, _: Any, bases: list[Any]) -> None:
    """Errors are defined in private modules, and known by the names that `komorebi` gives them."""
    bases[:] = [f":py:exc:`~komorebi.{base.__name__}`" for base in bases]


def setup(app: Sphinx) -> None:
    app.setup_extension("sphinx.ext.autodoc")
    app.add_directive("km-markdown", Markdown)
    app.connect("autodoc-process-docstring", as_markdown)
    app.connect("autodoc-process-signature", constructor)
    app.connect("autodoc-process-bases", public_bases)
