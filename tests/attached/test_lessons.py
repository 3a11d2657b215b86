"""Each lesson, as shipped, with the attached card as the notebook's back end."""

import nbformat
import pytest
from nbclient import NotebookClient

from komorebi.course._checking.catalogue import lessons
from support.attached import needs_card
from support.predictions import printed

X280_LESSONS = range(30, 35)  # these ask for the virtual card throughout
WATCH_THE_CARD = """from unittest import mock
from komorebi._attached.run import AttachedRun
_loads = mock.patch.object(
    AttachedRun, "__init__", autospec=True, side_effect=AttachedRun.__init__
).start()"""
USED_THE_CARD = "print(_loads.called)"


def verdicts(cells):
    """The printed lines that compare a result with numpy's."""
    return [line for line in "".join(map(printed, cells)).splitlines() if "numpy" in line]


def program_output(cells):
    return [printed(cell) for cell in cells if "program" in cell.metadata.get("tags", ())]


@needs_card
@pytest.mark.parametrize("lesson", lessons().values(), ids=[f"{n:02}" for n in lessons()])
def test_a_lesson_runs_through_with_the_stored_results(lesson, monkeypatch):
    monkeypatch.setenv("KM_CARD", "tenstorrent")
    notebook = nbformat.read(lesson.notebook, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    stored, whole = verdicts(code), program_output(code)
    assert stored
    notebook.cells.insert(0, nbformat.v4.new_code_cell(WATCH_THE_CARD))
    notebook.cells.append(nbformat.v4.new_code_cell(USED_THE_CARD))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": lesson.folder}}).execute()
    assert verdicts(code) == stored
    if any("Same output on ttsim" in cell.source for cell in notebook.cells):
        assert program_output(code) == whole
    assert notebook.cells[-1].outputs[0].text == f"{lesson.number not in X280_LESSONS}\n"
