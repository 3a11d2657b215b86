"""What outputs show once their kernel has gone, and in front ends other than JupyterLab."""

import pytest
from playwright.sync_api import expect

import komorebi as km
from komorebi_widgets import BufferView, CardView, CoverageView, DebugView, TileView, Timeline
from support.cta import example, floats
from support.pipeline import KERNELS, failure, numbers, traced

pytestmark = pytest.mark.thorough

PATIENCE = {"timeout": 60_000}
START = f"""%load_ext komorebi.course
import sys; sys.path.append({str(KERNELS.parents[1])!r})
import ipywidgets, komorebi as km
from support.pipeline import failure, numbers, traced
from komorebi_widgets import *
"""
SLIDER = """@ipywidgets.interact(side=ipywidgets.IntSlider(2))
def square(side):
    print(f"<b>{side * side} squares")
    display(TileView(numbers(1)))"""
TUNING = """from komorebi import cta
import numpy as np
kernel = cta.compile("@autotune(S in [4]) kernel k(x: tensor<f32>[N]) { x[0 :+ S] = 1.0 }")
kernel.autotune(km.Session(), 1, np.zeros(4, np.float32));"""
# As `domEval` does it, in VS Code's notebook renderer.
AS_VS_CODE = """(outputs) => {
  for (const output of outputs) {
    const container = document.body.appendChild(document.createElement("div"));
    container.innerHTML = output;
    for (const inert of [...container.querySelectorAll("script")]) {
      const copy = Object.assign(document.createElement("script"), { text: inert.text });
      container.appendChild(copy).remove();
    }
  }
}"""


def test_outputs_outlive_their_kernel(lab, page):
    cells = START, SLIDER, TUNING, "TileView(numbers(400))", "Timeline(traced(group=(0, 3)))"
    notebook = lab.open(lab.write(*cells))
    lab.run_all()
    _, slider, tuning, tiles, lanes = page.locator(".jp-CodeCell .jp-Cell-outputArea").all()
    expect(lanes.get_by_label("Core", exact=True)).to_be_visible(**PATIENCE)
    slider.locator(".noUi-handle").press("ArrowRight")
    saved = slider.locator(".km-last-result[data-result*='9 squares'][data-result*=km-widget]")
    expect(saved).to_be_attached(**PATIENCE)
    expect(saved).to_be_hidden()
    expect(page.get_by_text("needs a kernel")).to_have_count(0)

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(slider.get_by_text("need a kernel")).to_be_visible(**PATIENCE)
    expect(lanes.get_by_text("needs a kernel")).to_be_visible()
    expect(lanes.get_by_label("Core", exact=True)).to_have_count(0)
    box = tiles.locator(".km-map").bounding_box()
    tiles.locator(".km-map").click(position={"x": box["width"] / 2, "y": box["height"] - 20})
    expect(tiles).to_contain_text("Seeing this part needs a kernel")

    lab.command("docmanager:save")
    lab.stop_kernels()
    lab.open(notebook)
    expect(slider.get_by_text("<b>9 squares")).to_be_visible(**PATIENCE)
    expect(slider.get_by_text("side = 3")).to_be_visible()
    expect(slider.get_by_text("need a kernel")).to_be_visible()
    expect(slider.locator(".km-frame")).to_be_visible()
    expect(tuning).to_contain_text("1 of 1 candidates")
    assert "model not found" not in page.content()


def test_a_view_notices_that_its_kernel_was_shut_down(lab, page):
    lab.open(lab.write(START, "ipywidgets.VBox([Timeline(traced(group=(0, 3)))])"))
    lab.run_all()
    expect(page.get_by_label("Core", exact=True)).to_be_visible(**PATIENCE)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(page.get_by_text("needs a kernel")).to_be_visible(**PATIENCE)
    expect(page.get_by_label("Core", exact=True)).to_have_count(0)


def test_the_debugger_moves_until_its_kernel_has_gone(lab, page):
    lab.open(lab.write(START, "DebugView(failure(3, doubles=True, wild_core=0))"))
    lab.run_all()
    sentence = page.locator(".km-sentence")
    expect(sentence).to_contain_text("the moment of the finding", **PATIENCE)
    page.get_by_role("button", name="Back to a breakpoint").click(**PATIENCE)
    expect(sentence).to_contain_text("its first line", **PATIENCE)
    page.keyboard.press("ArrowRight")
    expect(sentence).not_to_contain_text("its first line", **PATIENCE)
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(page.get_by_text("Moving the debugger needs a kernel")).to_be_visible(**PATIENCE)
    expect(page.get_by_role("button", name="Step", exact=True)).to_be_disabled()


def test_all_six_views_draw_when_scripts_run_as_in_vs_code(page, tmp_path):
    trace = traced()
    with km.Session() as session:
        launch = example("saxpy").launch(session, 2, *floats(3, 20), 1)
    views = [kind(trace) for kind in (BufferView, CardView, Timeline)]
    views += [TileView(numbers(1)), CoverageView(launch), views[0]]
    views.append(DebugView(failure(never_pops=True)))
    (tmp_path / "empty.html").write_text("<!doctype html><body>")
    page.goto((tmp_path / "empty.html").as_uri())
    page.evaluate(AS_VS_CODE, [view._repr_mimebundle_()[0]["text/html"] for view in views])
    for root in page.locator(".km-widget").all():
        expect(root.locator(".km-frame")).to_be_visible()
    expect(page.locator(".km-frame")).to_have_count(7)
    assert page.errors == []
