"""Prepares the pages for the scripts of web/page/, in a build with KM_WEB=1, as `make web`'s is.

In any build, a recorded output must not ask for what only a live cell can do.
"""

import functools
import hashlib
import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from docutils import nodes
from sphinx.application import Sphinx

from komorebi.course._checking.catalogue import Lesson, exercises, pages, problems
from komorebi.course._in_notebook.feedback import INVITATION
from komorebi.course._notebook import read_code_cells

from .lesson_pages import _copy_name, _lesson_at, root_from

AFTER_THE_HEADING = 600
RECORDED_INVITATION = "In a live lesson, your answer is checked as soon as its cell is run."


def _key(lesson: Lesson) -> int | str:
    """What a reader's edits are stored under."""
    return lesson.id if lesson.is_problem else lesson.number


def _described(lesson: Lesson) -> dict[str, object]:
    ids = [id for id in (*exercises(), *problems()) if id.partition(".")[0] == lesson.id]
    marks = {"marks": problems()[lesson.id].marks} if lesson.is_problem else {}
    place = {"number": _key(lesson), "notebook": lesson.path, "download": _copy_name(lesson)}
    return {**place, "exercises": ids, **marks}


@functools.cache
def _version(scripts: Path) -> str:
    """For the scripts' addresses, so that a browser never pairs a new page with old ones."""
    files = [*scripts.glob("*.*"), *scripts.glob("reading/*"), *scripts.glob("live/*")]
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()[:8]


def reword_outputs(app: Sphinx, doctree: nodes.document, page: str) -> None:
    for output in doctree.findall(nodes.raw):
        if INVITATION in output.astext():
            output[:] = [nodes.Text(output.astext().replace(INVITATION, RECORDED_INVITATION))]


def mark_lesson(app: Sphinx, doctree: nodes.document, page: str) -> None:
    if not (lesson := _lesson_at(page)):
        return
    ids = {cell.number - 1: cell.stored["id"] for cell in read_code_cells(lesson.notebook)}
    for node in doctree.findall(nodes.container):
        if node.get("nb_element") == "cell_code" and node["cell_index"] in ids:
            node["ids"].insert(0, f"cell-{ids[node['cell_index']]}")
    lite = f"{root_from(page)}lite/lab/index.html?path={quote(lesson.path)}"
    panel = (
        f'<div class="km-here" id="km-here"><a href="{lite}" title="The whole course in '
        'JupyterLab, in this browser. It keeps edits of its own">Open in JupyterLite</a></div>'
    )
    title = next(doctree.findall(nodes.title))
    title.parent.insert(title.parent.index(title) + 1, nodes.raw("", panel, format="html"))


def add_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    lesson = _lesson_at(page)
    cells = read_code_cells(lesson.notebook) if lesson else []
    root, version = root_from(page), _version(Path(app.srcdir, "web/page"))
    site = {
        "root": root,
        "version": version,
        "lessons": list(map(_described, pages())),
        "lesson": lesson and _key(lesson),
        "cells": [{"id": cell.stored["id"], "source": cell.source} for cell in cells],
    }
    # With no "<" in it, no cell's text can end the element.
    data = json.dumps(site, separators=(",", ":")).replace("<", "\\u003c")
    context["metatags"] = context.get("metatags", "") + (
        f'<script type="application/json" id="km-site">{data}</script>'
        f'<link rel="stylesheet" href="{root}page/reading-style.css?v={version}">'
        f'<script defer src="{root}page/reading.js?v={version}"></script>'
    )
    context["theme_extra_footer"] += f' <a href="{root}licences.html">Licences of its parts</a>.'


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", reword_outputs)
    if os.environ.get("KM_WEB") == "1":
        app.connect("doctree-resolved", mark_lesson, priority=AFTER_THE_HEADING)
        app.connect("html-page-context", add_scripts)
