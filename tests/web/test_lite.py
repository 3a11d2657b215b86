"""JupyterLite, as a reader reaches it from a lesson's page."""

import json

import pytest
from playwright.sync_api import expect

from komorebi.course._checking.catalogue import exercises, lessons
from komorebi.course._checking.exercise import solution_of

PATIENCE_MS = 180_000
NOTEBOOK = "jupyterapp.shell.currentWidget"
IS_IDLE = (
    f"window.{NOTEBOOK.replace('.', '?.')}?.sessionContext?.session?.kernel?.status === 'idle'"
)


def run(page, command):
    page.evaluate("async (name) => { await jupyterapp.commands.execute(name) }", command)


def go_to(page, text, source=None):
    """Selects the first cell that holds `text`, and may replace its source."""
    script = f"""([text, source]) => {{
        const notebook = {NOTEBOOK}.content;
        notebook.activeCellIndex = notebook.widgets.findIndex(
            (cell) => cell.model.type === "code" && cell.model.sharedModel.source.includes(text));
        if (source) notebook.activeCell.model.sharedModel.source = source;
        return notebook.scrollToItem(notebook.activeCellIndex, "start");
    }}"""
    page.evaluate(script, [text, source])
    return page.locator(".jp-Notebook .jp-Cell.jp-mod-active")


def test_it_lists_the_whole_course(site):
    listed = json.loads((site / "lite/api/contents/all.json").read_text())["content"]
    assert {one["name"] for one in listed} >= {one.folder.name for one in lessons().values()}


@pytest.mark.xdist_group("lite")
@pytest.mark.thorough
def test_a_lesson_runs_with_its_views_sliders_plots_and_exercises(reader, page, site_url):
    lesson, exercise = lessons()[12], exercises()["12.1"]
    page.set_default_timeout(PATIENCE_MS)
    page.goto(f"{site_url}lite/lab/index.html?path={lesson.folder.name}/{lesson.notebook.name}")
    page.wait_for_function(IS_IDLE)
    run(page, "notebook:run-all-cells")
    cells = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [one["evalue"] for one in outputs if one["output_type"] == "error"] == []
    assert any("image/png" in one.get("data", {}) for one in outputs)

    view = go_to(page, "CardView(").locator(".km-widget").first
    expect(view.get_by_role("button").first).to_be_visible(timeout=PATIENCE_MS)

    cell = go_to(page, "interact(")
    result = cell.locator(".widget-output")
    expect(result).not_to_be_empty(timeout=PATIENCE_MS)
    before = result.inner_text()
    cell.locator(".noUi-handle").first.press("ArrowRight")
    expect(result).not_to_have_text(before, use_inner_text=True, timeout=PATIENCE_MS)

    first_line = f"%%exercise {exercise.id} {exercise.file_name}"
    cell = go_to(page, first_line, f"{first_line}\n{solution_of(exercise)}")
    run(page, "notebook:run-cell")
    expect(cell).to_contain_text("Right on 3 sets of random inputs", timeout=PATIENCE_MS)
