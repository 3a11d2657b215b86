"""What pytest-notebook's run from top to bottom does not show."""

import base64
import io
import random
import re
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from komorebi.course import whole_program
from komorebi.course._catalogue import lessons
from support.course import run_python, sampled_lessons, sources
from support.predictions import printed, run_on

each_lesson = pytest.mark.parametrize("lesson", lessons().values(), ids=list(lessons()))


@sampled_lessons
def test_cells_can_be_run_again_in_any_order(lesson):
    notebook = nbformat.read(lesson.notebook, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    again = code[::-1] + random.Random(lesson.number).sample(code, len(code))
    notebook.cells = [nbformat.v4.new_code_cell(cell.source) for cell in code + again]
    NotebookClient(notebook).execute()
    for stored, rerun in zip(code + again, notebook.cells, strict=True):
        if not stored.source.startswith("%load_ext"):  # which says that it is loaded already
            assert printed(rerun) == printed(stored), stored.source


@each_lesson
def test_the_downloaded_program_runs_outside_jupyter(lesson, tmp_path):
    page = whole_program(lesson.number)._repr_html_()
    archive = base64.b64decode(re.search(r'href="data:application/zip;base64,([^"]+)"', page)[1])
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    [script] = tmp_path.glob("*/main.py")
    assert "komorebi.course" not in script.read_text()
    output = run_python(script, cwd=tmp_path)
    assert "numpy" in output
    assert output == script.with_name("output.txt").read_text()


def modelled_times(lesson, until, *further):
    """The first modelled time that each of the further cells prints."""
    pattern = r"([\d.]+) (?:modelled|per command)"
    return [float(re.search(pattern, printed(c))[1]) for c in run_on(lesson, until, *further)]


def test_in_lesson_1_twice_the_limit_nearly_doubles_the_time():
    once, twice = modelled_times(1, "def paint", "paint(limit=32)", "paint(limit=64)")
    assert 1.9 < twice / once < 2


def test_in_lesson_7_only_a_known_base_gains_from_a_power_of_two():
    calls = [f"digit_sum('{k}.cpp', {base})" for k in ("any_base", "writer") for base in (10, 16)]
    any_10, any_16, known_10, known_16 = modelled_times(7, "def digit_sum", *calls)
    assert any_16 / any_10 == pytest.approx(5 / 6, abs=0.05)
    assert known_16 / known_10 < 0.7


def test_in_lesson_9_a_deeper_queue_is_no_faster():
    one, four, sixteen = modelled_times(9, "def compare", *(f"compare({n})" for n in (1, 4, 16)))
    assert one > four == sixteen


def test_the_predictions_of_lesson_16_come_true():
    two, eight = run_on(16, "def head_start", "head_start(2)", "head_start(8)")
    assert printed(two).endswith("first pop: 2\n")
    assert printed(eight).endswith("first pop: 4\n")


def test_the_predictions_of_lesson_20_come_true():
    [kernel] = (s for s in sources(lessons()[20].notebook) if s.startswith("%%kernel compute.cpp"))
    attempt = """with show_mistake() as mistake:
        got = add_on_card(morning, evening)
        print("right" if (got == morning + evening).all() else got.max())
print(mistake.error.findings[0].where if mistake.error else "")"""
    cells = []
    for registers in [(5, 5), (5, 0), (8, 8)]:
        cells += [kernel.replace("%", "%%").replace("register */ 0", "*/ %d") % registers, attempt]
    outputs = [printed(cell).strip() for cell in run_on(20, "def add_on_card", *cells)[1::2]]
    assert outputs == ["right", "0.0", "compute.cpp:19"]


@each_lesson
def test_links_and_pictures_exist(lesson):
    cells = nbformat.read(lesson.notebook, 4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    targets = re.findall(r"\]\(([\w./]+\.(?:svg|ipynb))\)", text)
    assert targets
    assert [target for target in targets if not (lesson.folder / target).is_file()] == []
