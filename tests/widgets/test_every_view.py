"""What all views promise."""

import io

import numpy as np
import pytest
from playwright.sync_api import expect

import komorebi as km
from komorebi_widgets import BufferView, CardView, DebugView, TileView, Timeline
from support.book import Book
from support.pipeline import KERNELS, failure, numbers, start, traced

NAME = '</script><img src="missing" onerror="window.ran = true"> $\\bad{$'
TRACE_VIEWS = (BufferView, Timeline, CardView)


@pytest.fixture(scope="module")
def trace():
    return traced(8, name=NAME, group=(0, 12))


@pytest.fixture(scope="module")
def debugger():
    return failure(8, name=NAME, group=(0, 2), wild_core=1).debug()


@pytest.fixture(params=[*TRACE_VIEWS, TileView, DebugView], ids=lambda view: view.__name__)
def view(request, trace):
    if request.param is DebugView:
        return DebugView(request.getfixturevalue("debugger"))
    return TileView(numbers(8)) if request.param is TileView else request.param(trace)


def brightness(root):
    colour = root.locator(".km-frame").evaluate("frame => getComputedStyle(frame).backgroundColor")
    return int(colour.split(",")[1])


def test_it_is_light_follows_the_theme_and_has_a_legend(show, view):
    assert len(view._repr_mimebundle_()[0]["text/html"]) < 150_000
    assert brightness(show(view, "dark")) < 50
    root = show(view)
    assert brightness(root) > 200
    expect(root.locator(".km-legend")).to_be_visible()


def test_it_fits_400_pixels(show, page, view):
    page.set_viewport_size({"width": 400, "height": 800})
    root = show(view)
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    for part in root.locator("button:visible, svg:visible").all():
        box = part.bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= 400


def test_full_size_fills_the_window_until_escape(show, page, view):
    root = show(view)
    frame = root.locator(".km-frame")
    before = frame.bounding_box()
    root.get_by_role("button", name="Full size").click()
    assert frame.bounding_box()["height"] >= page.viewport_size["height"]
    page.keyboard.press("Escape")
    expect(root.get_by_role("button", name="Full size", exact=True)).to_be_visible()
    assert frame.bounding_box()["x"] == before["x"] > 0


def test_its_figure_can_be_saved(view):
    view.figure().savefig(image := io.BytesIO(), format="png")
    assert image.getvalue().startswith(b"\x89PNG")


@pytest.mark.parametrize("kind", TRACE_VIEWS)
def test_names_and_sources_stay_text(show, page, trace, kind):
    root = show(kind(trace))
    expect(root.locator(".km-title")).to_contain_text(NAME)
    if kind is BufferView:
        comment = (KERNELS / "idle.cpp").read_text().splitlines()[0]
        expect(root.locator("[data-role=compute] .km-line").first).to_have_text(comment)
    assert root.locator("img").count() == 0
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("kind", TRACE_VIEWS)
def test_a_run_with_no_command_can_be_shown(show, kind):
    with km.Session() as session:
        view = kind(start(session)[0])
    expect(show(view).locator(".km-sentence")).to_contain_text(view.sentence)
    assert view.figure().axes


def test_the_views_work_in_the_book_with_no_kernel(page, tmp_path):
    book = Book(
        tmp_path,
        f"import sys; sys.path.append({str(KERNELS.parents[1])!r})\n"
        "from support.pipeline import failure, numbers, traced\n"
        "from komorebi_widgets import *\n"
        "trace = traced()",
        "view = BufferView(trace); view",
        "view.step = 4",
        "display(Timeline(trace), CardView(trace), TileView(numbers(2)))",
        "import komorebi as km\n"
        "from support.cta import example, floats\n"
        "CoverageView(example('saxpy').launch(km.Session(), 2, *floats(3, 20), 1))",
        "DebugView(failure(never_pops=True))",
    ).build()
    page.goto(book.url)
    expect(page.locator(".km-widget .km-frame")).to_have_count(6)
    coverage = page.locator(".km-coverageview")
    coverage.get_by_role("button", name="All CTAs").click()
    expect(coverage.locator("rect.km-storing")).to_have_count(2)
    root = page.locator(".km-widget").first
    root.get_by_role("button", name="Step", exact=True).click()
    expect(root.locator(".km-sentence")).to_have_text(BufferView(traced(), step=5).sentence)
    root.get_by_role("button", name="Full size").click()
    page.keyboard.press("Escape")
    expect(root.locator("dialog")).to_be_hidden()
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    assert brightness(root) < 50
    assert [url for url in page.urls if not url.startswith(("file:", "data:", "blob:"))] == []
    assert page.errors == []


def test_views_follow_a_run_but_not_a_trace():
    with km.Session() as session:
        run, submit = start(session)
        buffers, card = BufferView(run), CardView(run)
        fixed = BufferView(run.trace())
        run.wait(submit())
        assert buffers.sentence == "Core 0 reports that command 1 is done."
        assert repr(card) == repr(CardView(run))
        assert fixed.steps == 0
        buffers.step = 3
        run.stop()
        assert buffers.step == 3


def test_a_view_is_redrawn_while_a_command_runs():
    with km.Session() as session:
        run, submit = start(session, 40, delay=2_000_000)
        view, seen = BufferView(run), []
        view.observe(lambda change: seen.append(view.sentence), "step")
        run.wait(submit(), timeout=120)
    assert "is done" not in seen[0]
    assert "is done" in seen[-1]


def test_plain_kernels_are_shown_too(tmp_path):
    (tmp_path / "reader.cpp").write_text(
        '#include "api/dataflow/dataflow_api.h"\n'
        "void kernel_main() { for (volatile int n = 0; n < 500;) n = n + 1; }"
    )
    with km.Session() as session:
        launch = session.launch(km.Program("plain", {"reader": tmp_path / "reader.cpp"}), (3, 2))
    assert BufferView(launch, step=-1).sentence == "The reader returns from kernel_main."
    assert Timeline(launch).sentence.startswith("The bottleneck is the reader")
    assert CardView(launch).sentence == "2 cores working, 0 waiting, 118 idle."


def test_a_tensor_is_shown_while_a_program_is_loaded(show):
    with km.Session() as session:
        rows = session.tensor(np.arange(3 * 1500).reshape(3, 1500), "uint32")
        padded = session.tensor(np.ones((40, 40)), "bfloat16", "tile")
        start(session)
        assert "2,496 of the values are padding" in TileView(padded).sentence
        expected = np.arange(3 * 1500).reshape(3, 1500)
        expected[2, 1400] = 0
        facts = show(TileView(rows, expected)).locator(".km-facts")
    expect(facts).to_contain_text("element 14004400expected0")
    expect(facts).to_contain_text("byte 5600")
    with pytest.raises(km.KomorebiError, match="closed"):
        TileView(rows)
