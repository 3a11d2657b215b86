"""Every view on a laptop and on a phone, by keyboard, and under axe-core."""

import pytest
from playwright.sync_api import expect

import komorebi as km
from komorebi_widgets import BufferView, CardView, CoverageView, DebugView, TileView, Timeline
from support.axe import violations
from support.cta import example, floats, poison
from support.looks import LAPTOP, PHONE, screen_faults
from support.pipeline import failure, numbers, traced
from support.threads import served_trace

pytestmark = pytest.mark.thorough

# What JupyterLab's bars leave of a laptop's window, and the book's header of a phone's.
SCREENS = [(LAPTOP, 606), (PHONE, 600)]


@pytest.fixture(scope="module")
def views():
    trace = traced(4, pages=3, doubles=True, group=(0, 3))
    with km.Session(log=lambda _: None) as session:
        arrays = floats(13, 21), floats(21, 10), poison(13, 10)
        launch = example("gemm").launch(session, (2, 2), *arrays)
    return {
        "buffers": BufferView(trace, step=70),
        "deadlock": BufferView(failure(never_pops=True)),
        "tiles": TileView(numbers(8), numbers(8).clip(-98)),
        "timeline": Timeline(trace, trace),
        "card": CardView(trace),
        "servers": Timeline(served_trace(cores=20), served_trace(cores=20)),
        "threads": CardView(served_trace(cores=20)),
        "coverage": CoverageView(launch, 3, step=3),
        "lanes": CoverageView(launch, 3, step=3, mode="lanes"),
        "debugger": DebugView(failure(3, doubles=True, group=(0, 2), wild_core=1)),
    }


@pytest.mark.parametrize(
    "name",
    [
        "buffers",
        "deadlock",
        "tiles",
        "timeline",
        "card",
        "servers",
        "threads",
        "coverage",
        "lanes",
        "debugger",
    ],
)
def test_it_fits_the_screen_lists_its_keys_and_passes_axe(show, page, views, name):
    root = show(views[name])
    expect(root.locator(".km-keys kbd").get_by_text("←").first).to_be_visible()
    for theme in ("dark", "light"):
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        assert violations(page, ".km-widget") == []
    for size, bottom in SCREENS:
        page.set_viewport_size(size)
        # As wide as the book's column, with room to scroll past it.
        root.evaluate("root => root.style.cssText = 'max-width: 744px; margin-bottom: 100vh'")
        assert screen_faults(root.locator(".km-frame"), bottom=bottom) == []


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_clicked_pages_values_open_on_screen(show, page, views, size):
    page.set_viewport_size(size)
    root = show(views["buffers"])
    root.evaluate("root => root.style.maxWidth = '744px'")
    first = root.get_by_role("button", name="Page 0 of buffer 0")
    first.hover()
    place = first.locator(".km-page-halo").bounding_box()
    first.click()
    for part in (".km-player", ".km-pipeline", ".km-faces", ".km-numbers"):
        expect(root.locator(part)).to_be_in_viewport(ratio=0.99)
    assert first.locator(".km-page-halo").bounding_box() == place

    # With the view at the foot of the window, the page scrolls to them.
    first.click()
    root.evaluate("root => root.style.marginTop = '400px'")
    first.click()
    expect(root.locator(".km-numbers")).to_be_in_viewport(ratio=0.99)


def test_a_resize_is_drawn_though_the_page_is_hidden_for_a_frame(show, views):
    """As JupyterLab hides it, to change its theme."""
    root = show(views["timeline"])
    root.evaluate("""async root => {
        for (const _ of "123") await new Promise(requestAnimationFrame);
        root.style.width = "500px";
        requestAnimationFrame(() => requestAnimationFrame(() => {
            root.hidden = true;
            requestAnimationFrame(() => root.hidden = false);
        }));
    }""")
    expect(root.locator(".km-runs > svg").first).to_have_attribute("width", "474")
