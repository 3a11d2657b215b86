"""The sdist and the wheel hold what they should, and nothing else."""

import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

ROOT = Path(__file__).resolve().parents[2]
PLACES_IN_THE_WHEEL = {
    "runtime/komorebi/": "komorebi/",
    "runtime/_komorebi_kmr/": "_komorebi_kmr/",
    "runtime/include/": "komorebi/include/",
    "book/": "komorebi/course/book/",
    "lessons/": "komorebi/course/lessons/",
    "widgets/": "",
    "runtime/labextension/": "data/share/jupyter/labextensions/komorebi-cpp-cells/",
}


@pytest.fixture
def sources(tmp_path):
    """The files that git does not ignore."""
    git = ["git"]
    if not (ROOT / ".git").exists():  # an unpacked archive
        subprocess.run(["git", "init", "--quiet", "--bare", tmp_path], check=True)
        git += ["--git-dir", tmp_path, "--work-tree", ROOT]
    command = [*git, "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    return {name for name in names if (ROOT / name).is_file()}


def test_the_sdist_is_the_repository(packages, sources):
    with tarfile.open(packages.sdist) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    assert held == sources | {"PKG-INFO"}


def test_the_wheel_is_the_packages_the_lessons_and_three_built_files(packages, python, sources):
    with zipfile.ZipFile(packages.wheel(python)) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)
    held = {name.rpartition(".data/")[2] for name in names if ".dist-info/" not in name}
    [card] = (name for name in held if name.endswith(".so"))
    assert held - {card, "komorebi/_card.pyi", "komorebi/lib/libtensix_rt.a"} == {
        place + name.removeprefix(folder)
        for folder, place in PLACES_IN_THE_WHEEL.items()
        for name in sources
        if name.startswith(folder) and (folder != "book/" or name.endswith(".md"))
    }
