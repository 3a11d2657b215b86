"""The `km-get-the-course` directive, and the package that it offers."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from komorebi.course._checking.catalogue import course_version

from .lesson_pages import DOWNLOADS, SET_UP_PAGE

BUILD_SDIST = "import sys, scikit_build_core.build as backend; backend.build_sdist(sys.argv[1])"


def _commands(*lines: str) -> nodes.literal_block:
    return nodes.literal_block("\n".join(lines), "\n".join(lines), language="sh")


class GetTheCourse(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        name = f"komorebi_course-{course_version()}"
        link = f'<a download href="../{DOWNLOADS}/{name}.tar.gz">{name}.tar.gz</a>'
        words = "Or download" if self.config.km_repository else "Download"
        offer = f"<p>{words} {link}, and unpack it. Its folder does all that a clone does.</p>"
        ways: list[nodes.Node] = [
            nodes.raw("", offer, format="html"),
            _commands(f"tar -xf {name}.tar.gz", f"cd {name}"),
        ]
        if address := self.config.km_repository:
            clone = _commands(f"git clone {shlex.quote(address)} komorebi", "cd komorebi")
            ways[:0] = [nodes.paragraph(text="Clone the repository:"), clone]
        return ways


def write_package(app: Sphinx, page: str, *_: Any) -> None:
    if page == SET_UP_PAGE:
        command = [sys.executable, "-c", BUILD_SDIST, str(Path(app.outdir, DOWNLOADS))]
        subprocess.run(command, cwd=app.srcdir, check=True)


def setup(app: Sphinx) -> None:
    app.add_config_value("km_repository", os.environ.get("KM_REPOSITORY", "").strip(), "env")
    app.add_directive("km-get-the-course", GetTheCourse)
    app.connect("html-page-context", write_package)
