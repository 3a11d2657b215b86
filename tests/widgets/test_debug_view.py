"""DebugView. The page's requests are handed to the view here, as a kernel would."""

import io

import pytest
from playwright.sync_api import expect

import komorebi as km
from komorebi_widgets import DebugView
from support.axe import violations
from support.looks import PHONE, screen_faults
from support.pipeline import failure, line_of, numbers

NAME = '</script><img src="missing" onerror="window.ran = true">'
# Stands in for the live model of a view.
MODEL = """([key, state]) => {
  const listeners = [];
  const take = (changes) => { Object.assign(state, changes); listeners.forEach((one) => one()); };
  globalThis.komorebiModels = new Map([[key, {
    get: (name) => state[name],
    set: (name, value) => { state[name] = value; },
    save_changes: async () => take(await globalThis.toKernel(state._request)),
    on: (event, listener) => event === "change" && listeners.push(listener),
  }]]);
  dispatchEvent(new Event("komorebi-model"));
}"""


@pytest.fixture(scope="module")
def error():
    return failure(3, doubles=True, group=(0, 2), wild_core=1, name=NAME)


def test_it_opens_at_the_finding_and_fits_a_phone(show, page, error):
    view, where = DebugView(error), error.findings[0].where
    page.set_viewport_size(PHONE)
    root = show(view, "dark")
    expect(root.locator(".km-line[data-status=failed]")).to_contain_text(where.text.strip())
    expect(root.locator(".km-finding")).to_contain_text(error.findings[0].title)
    expect(root.locator(".km-notes")).to_contain_text("needs a kernel")
    assert screen_faults(root.locator(".km-frame"), bottom=600) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert violations(page, ".km-widget") == []
    view.figure().savefig(image := io.BytesIO(), format="png")
    assert image.getvalue().startswith(b"\x89PNG")
    with pytest.raises(TypeError, match="a run, a launch or the error"):
        DebugView(error.trace)


def test_buffers_go_by_their_names(show, bench):
    buffers = [km.Buffer(0, "uint32", 4096, 2, name="<b>scores")]
    root = show(DebugView(bench.launch(reader="km::spin(1);", buffers=buffers)))
    expect(root.get_by_label("Buffer", exact=True)).to_have_text(
        'buffer 0 "<b>scores": 0 of 2 full'
    )


def test_a_click_sets_a_breakpoint_and_keys_move(show, page, error):
    view = DebugView(error, core=0, cpu="reader")
    view.debugger.forward()
    view.refresh()

    def obey(request):
        view._request = request
        return {"_data": view._data, "_sources": view._sources}

    page.expose_function("toKernel", obey)
    root = show(view)
    page.evaluate(MODEL, [view._key, view._state()])
    assert set(root.locator(".km-who").all_inner_texts()) == {*view.debugger.cpus}

    line = line_of("double.cpp", "tile_regs_commit")
    row = root.locator(f"[data-kernel=compute] [data-line='{line}']")
    row.click()
    expect(row).to_have_attribute("data-break", "")
    page.keyboard.press("[")
    expect(root.locator(".km-sentence")).to_contain_text(f"Math on core 0 is at double.cpp:{line}")
    expect(root.locator("[data-name=tile] .km-value")).to_have_text("2")
    root.get_by_label("Register").select_option("register 1")
    expect(root.locator(".km-readout")).to_have_text(f"[0, 0] = {2 * numbers(6)[64, 0]}")
    root.get_by_role("button", name="Back to a breakpoint").click()
    expect(root.locator("[data-name=tile] .km-changed")).to_have_text("1")
    page.keyboard.press("ArrowLeft")
    expect(root.locator(".km-line[data-status]")).to_contain_text("add_tiles")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("b")
    expect(row).not_to_have_attribute("data-break", "")
    assert violations(page, ".km-widget") == []
    assert page.evaluate("window.ran") is None
