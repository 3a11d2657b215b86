import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from komorebi.course._checking.catalogue import problems
from support.book import ROOT, built


def unpacked(number, folder):
    with zipfile.ZipFile(built(f"downloads/komorebi-lesson-{number:02}.zip")) as archive:
        archive.extractall(folder)
    [notebook] = folder.glob("*/*/*.ipynb")
    return notebook


def sources(notebook):
    """Without the targets of links to other pages, which a copy keeps in other places."""
    cells = nbformat.read(notebook, 4).cells
    return [re.sub(r"\]\((\.\./|#)[^)]+\)", "]", cell.source) for cell in cells]


@pytest.mark.parametrize("number", range(1, 43))
def test_a_download_is_the_lesson_with_its_pictures(tmp_path, number):
    notebook = unpacked(number, tmp_path)
    [shipped] = ROOT.glob(f"lessons/{number:02}_*/*.ipynb")
    assert sources(notebook) == sources(shipped)
    for picture in re.findall(r"\]\(([^)]+\.(?:svg|png))\)", "\n".join(sources(notebook))):
        assert (notebook.parent / picture).read_bytes() == (shipped.parent / picture).read_bytes()
    for target in re.findall(r"\]\((\.\./[^)#]+)", notebook.read_text("utf-8")):
        assert (notebook.parent / target).is_file()
    folder = notebook.parents[1]
    held = sorted(int(path.parent.name[:2]) for path in folder.glob("problems/*/*.ipynb"))
    assert held == [one.number for one in problems().values() if one.after == number]
    assert f"kmr lab {folder.name}" in (folder / "README.md").read_text()
    for file in filter(Path.is_file, tmp_path.rglob("*")):
        assert str(ROOT) not in file.read_text("utf-8")


def test_a_download_runs_and_is_a_copy_of_that_lesson_alone(tmp_path):
    notebook = unpacked(6, tmp_path)
    client = NotebookClient(nbformat.read(notebook, 4))
    assert "Exercise 6.1: not attempted" in str(client.execute(cwd=notebook.parent))
    kmr = Path(sys.executable).with_name("kmr")
    subprocess.run([kmr, "update", "komorebi-lesson-06"], cwd=tmp_path, check=True)
    assert list(tmp_path.rglob("*.ipynb")) == [notebook]


def test_the_set_up_page_offers_the_package():
    page = built("book/setup.html").read_text("utf-8")
    [name] = re.findall(r'<a download href="../downloads/(.+?)\.tar\.gz">', page)
    with tarfile.open(built(f"downloads/{name}.tar.gz")) as archive:
        held = set(archive.getnames())
    assert {f"{name}/{file}" for file in ("Makefile", "README.md", "pyproject.toml")} <= held
    assert not any("/_build/" in file for file in held)
