"""Makes search lead to a name's own entry, before the many pages whose code uses the name."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment

PAGES_OF_CALLS = {f"book/reference/{name}" for name in ("calls", "cores-talking", "cta", "x280")}
RULES_PAGE = "book/reference/rules"
# A call, or a name that could not be an ordinary word.
NAME = re.compile(r"km::\w+|[A-Za-z]\w*(?=[(<])|(?:[A-Z]|[a-z]+_)\w+$")


def _add_entry(env: BuildEnvironment, kind: str, name: str, node: nodes.Element) -> None:
    domain = env.get_domain("std")
    assert isinstance(domain, StandardDomain)
    if (kind, name) in domain.objects:
        return
    if not node["ids"]:
        node["ids"].append(f"{kind}-{name.replace('::', '-')}")
    domain.note_object(kind, name, node["ids"][0])


def add_entries(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname == RULES_PAGE:
        for term in doctree.findall(nodes.term):
            _add_entry(app.env, "rule", next(term.findall(nodes.literal)).astext(), term)
    elif app.env.docname in PAGES_OF_CALLS:
        # Tables define on the left, and only mention on the right.
        for cell in sorted(doctree.findall(nodes.entry), key=lambda one: one.parent.index(one)):
            for literal in cell.findall(nodes.literal):
                if named := NAME.match(literal.astext()):
                    _add_entry(app.env, "name", named[0], literal.parent)


def use_our_order(app: Sphinx, config: Config) -> None:
    config.html_search_scorer = str(Path(__file__).with_name("search_order.js"))


def setup(app: Sphinx) -> None:
    app.add_crossref_type("name", "km-name", objname="reference entry")
    app.add_crossref_type("rule", "km-rule", objname="rule")
    app.connect("config-inited", use_our_order)
    app.connect("doctree-read", add_entries)
