"""What the kernel does differently in a browser, and what it does when a download goes wrong."""

import json
import shutil

import pytest
from playwright.sync_api import Error

from komorebi.course._checking.catalogue import exercises, lessons
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.exercise import solution_of
from komorebi.course._notebook import read_code_cells
from support.site import served
from support.worker import Kernel

pytestmark = pytest.mark.xdist_group("kernel")
SEATING = exercises()["14.2"]
PYTHON_ANSWERS = {
    "raises": "def place(counts):\n    return {}[7]",
    "does not parse": "def place(counts:",
    "exits": "import sys\ndef place(counts):\n    sys.exit(3)",
    "asks for input": "def place(counts):\n    return input()",
    "uses a variable of the notebook": "def place(counts):\n    return json",
    "returns no plain data": "def place(counts):\n    return {1}",
    "prints, and is right": f"print('seating')\n{solution_of(SEATING)}",
    "never ends": "def place(counts):\n    while True:\n        pass",
}


@pytest.fixture(scope="module")
def own_site(site, tmp_path_factory):
    """A copy that a test may damage. Its compiler has only the scripts, so it cannot compile."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copytree(site / "python", folder / "python")
    for script in site.glob("compiler/**/*.js"):
        (copy := folder / script.relative_to(site)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(script, copy)
    with served(folder) as url:
        yield folder, url


@pytest.fixture(scope="module")
def kernel(browser, own_site):
    context = browser.new_context()
    yield Kernel(context.new_page(), own_site[1])
    context.close()


def test_the_first_result_waits_for_at_most_30_megabytes(site):
    described = json.loads((site / "python/kernel.json").read_text())
    late = sum(one["bytes"] for one in described["files"].values() if one["late"])
    assert described["bytes"] + late < 30e6  # a lesson may start with a plot


def test_a_library_can_be_the_first_to_import_matplotlib(kernel):
    code = "print(__import__('komorebi_widgets._figures')._figures.Figure().get_dpi())"
    assert kernel.printed(code) == "100.0\n"


def test_an_unedited_lesson_needs_no_compiler_and_an_edit_says_that_it_is_missing(kernel):
    for cell in read_code_cells(lessons()[5].notebook):
        kernel.printed(cell.source)
    exercise = exercises()["5.1"]
    status, message = kernel.verdict(exercise.id, solution_of(exercise))
    assert (status, "compiler" in message) == ("error", True)
    assert any("tried again" in notice for notice in kernel.told("komorebiNotice"))


@pytest.mark.parametrize("answer", PYTHON_ANSWERS.values(), ids=list(PYTHON_ANSWERS))
def test_a_python_answer_gets_the_verdict_that_it_gets_in_a_process(kernel, answer):
    def gist(status, message):
        """Each version of Python draws a traceback in its own way."""
        return status, message.splitlines()[-1].partition(". Did you")[0]

    native = check_answer(SEATING, answer)
    assert gist(*kernel.verdict(SEATING.id, answer)) == gist(native.status, native.message)


def test_a_cell_that_prints_without_end_is_cut_short_and_the_next_is_not(kernel):
    for code in ("for n in range(50_000): print(n)", "print('x' * 2_000_000)"):
        text = kernel.printed(code)
        assert len(text) < 600_000
        assert text.endswith("shows no more of what it prints.]\n")
    assert kernel.printed("print(1)") == "1\n"


def test_an_empty_print_makes_no_output(kernel):
    assert [one for one in kernel.run("print(end='')") if one["type"] == "stream"] == []


def test_a_damaged_file_is_named_and_is_not_kept(page, own_site):
    folder, url = own_site
    (file,) = folder.glob("python/numpy-*")
    whole = file.read_bytes()
    file.write_bytes(whole[:-1000])
    with pytest.raises(Error, match=f"{file.name} could not be downloaded: it arrived cut short"):
        Kernel(page, url)
    file.write_bytes(whole)
    Kernel(page, url)
    file.unlink()  # the next visit has its own copy
    assert Kernel(page, url).printed("import numpy; print(numpy.arange(4).sum())") == "6\n"
    file.write_bytes(whole)


def test_the_licences_cover_every_package(site):
    text = (site / "licences.html").read_text().lower()
    files = json.loads((site / "python/kernel.json").read_text())["files"]
    wheels = [name for name in files if name.endswith(".whl") and "komorebi" not in name]
    names = [" ".join(name.split("-")[:2]) for name in wheels]
    assert [one for one in [*names, "pyodide", "zig", "freetype"] if f">{one}" not in text] == []
