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
from komorebi.course._checking.catalogue import lessons
from support.course import case, run_python, sampled_lessons
from support.predictions import printed

each_lesson = pytest.mark.parametrize("lesson", lessons().values(), ids=list(lessons()))


@pytest.mark.thorough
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


@pytest.mark.parametrize("lesson", [case(n, n, one) for n, one in lessons().items()])
def test_the_downloaded_program_runs_outside_jupyter(lesson, tmp_path):
    page = whole_program(lesson.number)._repr_html_()
    archive = base64.b64decode(re.search(r'href="data:application/zip;base64,([^"]+)"', page)[1])
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    [script] = tmp_path.glob("*/main.py")
    assert "komorebi.course" not in script.read_text()
    [command] = re.findall(r"`python (.+?)`", script.with_name("README.md").read_text())
    assert f"<code>python {command}</code>" in page
    output = run_python(command, cwd=tmp_path)
    assert "numpy" in output
    assert output == script.with_name("output.txt").read_text()


@each_lesson
def test_links_and_pictures_exist(lesson):
    cells = nbformat.read(lesson.notebook, 4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    targets = re.findall(r"\]\(([\w./]+\.(?:svg|ipynb))\)", text)
    assert targets
    assert [target for target in targets if not (lesson.folder / target).is_file()] == []
