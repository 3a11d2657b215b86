import pytest
from playwright.sync_api import expect

from komorebi.course._checking.catalogue import find_exercise
from komorebi.course._checking.exercise import solution_of
from komorebi_widgets import BufferView
from support.pipeline import KERNELS, numbers, traced

pytestmark = pytest.mark.thorough

IMPORTS = f"""
import sys; sys.path.append({str(KERNELS.parents[1])!r})
import ipywidgets, numpy as np, komorebi as km
from support.pipeline import numbers, start, traced
from komorebi_widgets import *
"""
PATIENCE = {"timeout": 30_000}


def run(lab, *cells):
    notebook = lab.open(lab.write(IMPORTS, *cells))
    lab.run_all()
    assert lab.tracebacks() == []
    return notebook


def test_a_reopened_notebook_shows_the_last_picture(lab, page):
    notebook = run(lab, "BufferView(traced(group=(0, 3)))")
    page.get_by_label("Core", exact=True).select_option("2")
    expect(page.locator(".km-title")).to_contain_text("core 2", **PATIENCE)
    before = page.locator(".km-saved").get_attribute("data-packed")
    page.get_by_role("slider").fill("20")
    expect(page.locator(".km-saved")).not_to_have_attribute("data-packed", before, **PATIENCE)
    lab.command("docmanager:save")
    lab.stop_kernels()
    lab.open(notebook)
    same = BufferView(traced(group=(0, 3)), 2, step=20)
    expect(page.locator(".km-sentence")).to_have_text(same.sentence, **PATIENCE)
    page.locator(".km-frame").press("ArrowRight")
    same.step += 1
    expect(page.locator(".km-sentence")).to_have_text(same.sentence)
    assert "model not found" not in page.content()


def test_keys_in_a_view_are_not_the_notebooks_shortcuts(lab, page):
    run(lab, "TileView(numbers(1))")
    page.locator(".km-faces").click(position={"x": 2, "y": 2})
    for key in ("x", "d", "d", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator(".km-facts")).to_contain_text("row 1, column 0")
    with page.expect_request(lambda sent: sent.method == "PUT" and "/contents/" in sent.url):
        page.keyboard.press("Control+s")


def test_views_link_and_sit_in_containers(lab, page):
    run(
        lab,
        "trace = traced(group=(0, 14))\n"
        "card, buffers, lanes = CardView(trace), BufferView(trace), Timeline(trace)\n"
        "for view in (buffers, lanes): ipywidgets.link((card, 'core'), (view, 'core'))\n"
        "display(card, ipywidgets.VBox([buffers, lanes]))",
    )
    expect(page.locator(".km-frame")).to_have_count(3, **PATIENCE)
    page.locator("[data-core='13']").click()
    for view in ("bufferview", "timeline"):
        expect(page.locator(f".km-{view} .km-title")).to_contain_text("core 13", **PATIENCE)


def test_the_kernel_supplies_what_a_view_does_not_hold(lab, page):
    run(
        lab,
        "TileView(numbers(400))",
        "trace = traced(8, commands=300, trace=300); BufferView(trace)",
        "Timeline(trace)",
    )
    tiles, buffers = page.locator(".km-tileview"), page.locator(".km-bufferview")
    expect(buffers).to_be_visible(**PATIENCE)
    box = tiles.locator(".km-map").bounding_box()
    tiles.locator(".km-map").click(position={"x": box["width"] / 2, "y": box["height"] - 20})
    expect(tiles.locator(".km-fact").first).not_to_contain_text("row 0,", **PATIENCE)
    position, value = tiles.locator(".km-fact").first.locator("span").all_inner_texts()
    row, column = (int(part.split()[1]) for part in position.split(","))
    assert (row > 32 * 350, int(value)) == (True, numbers(400)[row, column])

    buffers.get_by_role("button", name="Go to the end").click()
    expect(buffers.locator(".km-sentence")).to_contain_text("command 300 is done", **PATIENCE)
    buffers.get_by_role("button", name="Page 1 of buffer 0").click()
    last_tile = [str(n) for n in numbers(8)[7 * 32 :][:8, :8].flat]
    expect(buffers.locator(".km-number")).to_have_text(last_tile, **PATIENCE)

    for _ in range(5):
        page.get_by_role("button", name="Zoom in").click()
    expect(page.locator(".km-share")).to_have_count(0, **PATIENCE)


def test_step_advances_the_card_itself(lab, page):
    run(lab, "session = km.Session(); run, submit = start(session); submit(); BufferView(run)")
    expect(page.locator(".km-clock")).to_have_text("step 0 of 0", **PATIENCE)
    expect(page.locator(".km-notes")).to_contain_text("advances the card", **PATIENCE)
    whole = BufferView(traced())
    for whole.step in range(1, 8):
        page.get_by_role("button", name="Step", exact=True).click()
        expect(page.locator(".km-sentence")).to_have_text(whole.sentence, **PATIENCE)
    assert f"of {whole.steps}" not in page.locator(".km-clock").inner_text()
    page.get_by_label("Speed").select_option("16")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".km-sentence")).to_contain_text("command 1 is done", **PATIENCE)


def test_a_failed_exercise_says_where_a_wrong_number_came_from(lab, page):
    right = solution_of(find_exercise("20.1"))
    wrong = right.replace("sub_tiles(kEvening, kMorning", "sub_tiles(kMorning, kEvening")
    run(lab, "%load_ext komorebi.course", f"%%exercise 20.1 compute.cpp\n{wrong}")
    page.get_by_role("button", name="Where did this number come from?").click(**PATIENCE)
    steps = page.locator(".km-history li")
    expect(steps).to_have_count(9, **PATIENCE)
    expect(steps.nth(6)).to_contain_text("sub_tiles(kMorning, kEvening")
    page.get_by_role("button", name="First infinity or NaN").click()
    expect(page.locator(".km-history")).to_contain_text("No finite numbers produced", **PATIENCE)
