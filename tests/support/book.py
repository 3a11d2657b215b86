"""Builds a small book with the real `make book`, configuration, extension and styles."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]


class Book:
    """A book of one notebook page."""

    def __init__(self, folder, *cells, text=""):
        self.folder = folder
        self.url = (folder / "_build/html/book/page.html").as_uri()
        for name in ("Makefile", "_config.yml"):
            shutil.copy(ROOT / name, folder)
        for name in ("book/_ext", "book/_static"):
            shutil.copytree(ROOT / name, folder / name)
        (folder / "_toc.yml").write_text("format: jb-book\nroot: book/page\n")
        notebook = nbformat.v4.new_notebook()
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        notebook.cells = [nbformat.v4.new_markdown_cell(f"# A page\n\n{text}")]
        notebook.cells += (
            nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells
        )
        nbformat.write(notebook, folder / "book/page.ipynb")

    def make(self):
        command = ["make", "book", "--old-file=built", f"BIN={Path(sys.executable).parent}"]
        return subprocess.run(
            command, cwd=self.folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )

    def build(self):
        made = self.make()
        assert made.returncode == 0, made.stdout
        return self


def built(name):
    """A file of the whole book, which must have been built."""
    path = ROOT / "_build/html" / name
    assert path.is_file(), f"there is no {path}: run `make test-book`, which builds the book first"
    return path


def lesson_page(number):
    [notebook] = ROOT.glob(f"lessons/{number:02}_*/*.ipynb")
    return built(notebook.relative_to(ROOT).with_suffix(".html"))
