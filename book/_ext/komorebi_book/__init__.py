"""The book's Sphinx extension."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

import komorebi.course._unattended  # noqa: F401

from . import cache, cpp_cells, offline, rules


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in (cache, cpp_cells, offline, rules):
        part.setup(app)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
