"""Each lesson, as shipped, with the attached card as the notebook's back end."""

import nbformat
import pytest
from nbclient import NotebookClient

from komorebi.course._catalogue import lessons
from support.attached import needs_card

X280_LESSONS = range(30, 35)  # these ask for the virtual card throughout
USED_THE_CARD = "import sys; print('komorebi._attached.run' in sys.modules)"


def verdicts(cells):
    """The printed lines that compare a result with numpy's."""
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    text = "".join(output.text for output in outputs if output.get("name") == "stdout")
    return [line for line in text.splitlines() if "numpy" in line]


@needs_card
@pytest.mark.parametrize("lesson", lessons().values(), ids=[f"{n:02}" for n in lessons()])
def test_a_lesson_runs_through_with_the_stored_results(lesson, monkeypatch):
    monkeypatch.setenv("KM_CARD", "tenstorrent")
    notebook = nbformat.read(lesson.notebook, 4)
    stored = verdicts(notebook.cells)
    notebook.cells.append(nbformat.v4.new_code_cell(USED_THE_CARD))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": lesson.folder}}).execute()
    assert verdicts(notebook.cells) == stored
    assert notebook.cells[-1].outputs[0].text == f"{lesson.number not in X280_LESSONS}\n"
