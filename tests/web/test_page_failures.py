"""When a lesson cannot run, the page says why and still reads."""

import pytest
from playwright.sync_api import expect

from komorebi.course._checking.catalogue import pages


def still_reads(reader):
    expect(reader.button("Run here")).to_be_visible()
    cell = reader.cell("session.load(program)")
    assert "run = session.load(program)" in cell.node.inner_text()
    expect(cell.output).to_contain_text("the card: 5050")
    expect(reader.page.locator(".km-bufferview")).to_be_visible()


@pytest.mark.thorough
def test_each_failed_download_is_named_and_can_be_tried_again(reader, page):
    def cut_short(route):
        route.fulfill(body=route.fetch().body()[:1000])

    reader.open(2)
    for pattern, answer, message in (
        ("**/page/live.js*", lambda route: route.abort(), "editors could not be downloaded"),
        ("**/kernel.json", lambda route: route.fulfill(status=503), "answered 503"),
        ("**/*worker*.js", lambda route: route.abort(), "script could not be downloaded"),
        ("**/python/*numpy*", cut_short, "cut short"),
    ):
        page.context.route(pattern, answer)
        reader.button("Run here").click()
        reader.is_told(message)
        still_reads(reader)
        page.context.unroute(pattern)
    reader.cell("saved =").run()
    expect(reader.messages).to_be_empty()


@pytest.mark.parametrize(
    ("script", "lack"),
    [
        ("delete window.WebAssembly", "lacks WebAssembly, or has it switched off"),
        ("WebAssembly.validate = () => false", "lacks WebAssembly's vector instructions"),
    ],
)
def test_a_browser_that_cannot_run_it_is_told_before_any_download(reader, page, script, lack):
    page.add_init_script(script)
    reader.open(2).button("Run here").click()
    reader.is_told(lack)
    still_reads(reader)
    assert [url for url in page.urls if "/python/" in url or "/live" in url] == []


def test_a_page_that_is_opened_as_a_file_says_how_to_serve_it(reader, site):
    reader.site_url = f"{site.as_uri()}/"
    reader.open(2).button("Run here").click()
    reader.is_told("http.server")
    still_reads(reader)


def test_every_lesson_and_problem_has_its_cells_and_its_link(site):
    for lesson in pages():
        page = (site / "lessons" / lesson.path).with_suffix(".html")
        text = page.read_text("utf-8")
        assert text.count(' id="cell-') == lesson.notebook.read_text().count('"cell_type": "code"')
        assert f"lite/lab/index.html?path={lesson.path}" in text
        assert (site / "lite/files" / lesson.path).is_file()
