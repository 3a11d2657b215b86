"""Makes search lead to a name's own entry, before the many pages whose code uses the name."""

import re
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment

from .lesson_pages import SET_UP_PAGE

PAGES_OF_CALLS = {f"book/reference/{name}" for name in ("calls", "cores-talking", "cta", "x280")}
RULES_PAGE = "book/reference/rules"
THREADS_PAGE = "book/reference/x280"
# A call, or a name that could not be an ordinary word.
NAME = re.compile(r"km::\w+|[A-Za-z]\w*(?=[(<])|(?:[A-Z]|[a-z]+_)\w+$")
MAGIC = re.compile(r"%%\w+")
THREAD_CALL = re.compile(r"kmx_\w+")


def _add_entry(env: BuildEnvironment, kind: str, name: str, node: nodes.Element) -> None:
    domain = env.get_domain("std")
    assert isinstance(domain, StandardDomain)
    if (kind, name) in domain.objects:
        return
    if not node["ids"]:
        node["ids"].append(f"{kind}-{name.replace('::', '-').lstrip('%')}")
    domain.note_object(kind, name, node["ids"][0])


def _add_leading_names(app: Sphinx, doctree: nodes.document, name: re.Pattern[str]) -> None:
    """A paragraph that starts with a name defines it."""
    for paragraph in doctree.findall(nodes.paragraph):
        first = paragraph.next_node()
        if isinstance(first, nodes.literal) and (named := name.match(first.astext())):
            _add_entry(app.env, "name", named[0], paragraph)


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
    elif app.env.docname == SET_UP_PAGE:
        _add_leading_names(app, doctree, MAGIC)
    if app.env.docname == THREADS_PAGE:
        _add_leading_names(app, doctree, THREAD_CALL)


def name_commands(app: Sphinx, env: BuildEnvironment) -> None:
    """sphinx-argparse would list each of `kmr`'s commands under its description."""
    commands = env.get_domain("commands").data["commands"]
    commands[:] = [(name, name, *rest) for name, _, *rest in commands]


def use_our_order(app: Sphinx, config: Config) -> None:
    config.html_search_scorer = str(Path(__file__).with_name("search_order.js"))


def setup(app: Sphinx) -> None:
    app.add_crossref_type("name", "km-name", objname="reference entry")
    app.add_crossref_type("rule", "km-rule", objname="rule")
    app.connect("config-inited", use_our_order)
    app.connect("doctree-read", add_entries)
    app.connect("env-updated", name_commands)
