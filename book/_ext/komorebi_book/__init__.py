"""The book's Sphinx extension."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

import komorebi.course._unattended  # noqa: F401

from . import (
    api,
    cache,
    getting,
    lesson_pages,
    magic_cells,
    offline,
    predictions,
    problems,
    rules,
    run_here,
    search,
    streams,
)

PARTS = (
    *(api, cache, getting, lesson_pages, magic_cells, offline, predictions, problems, rules),
    *(run_here, search, streams),
)


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in PARTS:
        part.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
