"""The reader's edits, which need no kernel: none of these tests lets one start."""

import json
import re
import subprocess
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from support.course import KMR, solved
from support.reader import Reader

MARKUP = '</script></pre><img src=x onerror="window.ran = true">'
EDITS = "komorebi-course/edit/2/"
FILL_STORAGE = """() => {
    for (let size = 2 ** 22, at = 0; size >= 1; at++) {
        try { localStorage.setItem(`f${at}`, "x".repeat(size)) } catch { size /= 2 }
    }
}"""


@pytest.fixture(autouse=True)
def no_kernel(page):
    silent = {"worker": "data:text/javascript,", "pyodideUrl": "", "bytes": 0}
    page.context.route("**/python/kernel.json", lambda route: route.fulfill(json=silent))


def release(page, change):
    """From now on the site is a newer one, in which `change` has altered the list of cells."""

    def newer(route):
        text = route.fetch().text()
        data = re.search(r'id="km-site">(.*?)</script>', text)[1]
        site = json.loads(data)
        ids = [(cell, cell["id"]) for cell in site["cells"]]
        change(site["cells"])
        text = text.replace(data, json.dumps(site).replace("<", "\\u003c"))
        for cell, old in ids:
            text = text.replace(f'id="cell-{old}"', f'id="cell-{cell["id"]}"')
        route.fulfill(body=text, content_type="text/html")

    page.route("**/lessons/**/*.html", newer)


def notebook_in(archive):
    with zipfile.ZipFile(archive) as files:
        [name] = (name for name in files.namelist() if name.endswith(".ipynb"))
        notebook = nbformat.reads(files.read(name).decode(), 4)
    nbformat.validate(notebook)
    return notebook


def leftovers(page):
    return page.locator(".km-here-leftovers pre")


def test_a_newer_site_loses_no_edit(reader, page, tmp_path):
    reader.open(2).run_here()
    texts = ("%%kernel writer", "saved =", "session =", "BufferView(run", "%%exercise 2.1")
    moved, renamed, changed, dropped, exercise = cells = [reader.cell(text) for text in texts]
    for cell in cells:
        cell.write(f"mine {cell.id} {MARKUP}")

    def change(cells):
        by_id = {cell["id"]: cell for cell in cells}
        cells.remove(by_id[dropped.id])
        cells.reverse()
        cells.insert(0, {"id": "added", "source": "added = True"})
        by_id[renamed.id]["id"] = "renamed"
        by_id[changed.id]["source"] = "newer = True"
        by_id[exercise.id].update(id="rewritten", source="%%exercise 2.1 writer.cpp\n// newer")

    release(page, change)
    page.reload()
    expect(page.locator(".km-here")).to_contain_text("brings back your edits")
    reader.run_here()
    for id, cell in zip((moved.id, "renamed", changed.id, None, "rewritten"), cells, strict=True):
        shown = page.locator(f"#cell-{id} .cm-content") if id else leftovers(page)
        expect(shown).to_have_text(f"mine {cell.id} {MARKUP}")
    expect(changed.words).to_contain_text("The lesson has a newer version")
    expect(moved.words).not_to_contain_text("newer version")
    saved = [cell.source for cell in notebook_in(reader.download(tmp_path)).cells]
    assert {f"mine {cell.id} {MARKUP}" for cell in cells} <= set(saved)
    assert page.evaluate("window.ran") is None

    changed.button("Reset").click()
    changed.holds("newer = True")
    page.locator(".km-here-leftovers summary").click()
    reader.button("Discard").click()
    expect(page.locator(".km-here-leftovers")).to_be_hidden()


def test_two_tabs_keep_each_others_work(reader, page, site_url):
    other = Reader(page.context.new_page(), site_url)
    # As in a tab that the browser has frozen.
    other.page.add_init_script(
        "addEventListener('storage', (event) => window.deaf && event.stopImmediatePropagation())"
    )
    for tab in (reader, other):
        tab.open(2).run_here()
    reader.cell("saved =").write("first")
    other.cell("session =").write("second")
    other.cell("saved =").holds("first")
    reader.cell("session =").holds("second")

    other.page.evaluate("window.deaf = true")
    reader.cell("saved =").write("unseen")
    other.page.wait_for_function("JSON.stringify(localStorage).includes('unseen')")
    other.cell("saved =").write("later")
    reader.cell("saved =").holds("later")
    expect(leftovers(page)).to_have_text(["unseen"])


def test_what_format_1_stored_opens_and_no_other_record_is_overwritten(reader, page):
    reader.open(2)
    newer, damaged = reader.cell("saved ="), reader.cell("session =")
    stored = {
        EDITS + "2.1": '{"format":1,"source":"%%exercise 2.1\\none","base":"old"}',
        EDITS + "2.2": '{"format":1,"source":"%%exercise 2.2\\ntwo","base":"old"}',
        "komorebi-course/passed/2.1": '{"format":1,"source":"%%exercise 2.1\\none"}',
        "komorebi-course/passed/2.2": '{"format":1,"source":"%%exercise 2.2\\ntwo"}',
        EDITS + newer.id: '{"format":2,"source":"newer","base":"old"}',
        EDITS + damaged.id: '{"format":1,"sour',
    }
    page.evaluate("(stored) => Object.assign(localStorage, stored)", stored)
    page.goto(f"{reader.site_url}book/welcome.html")
    expect(reader.tick("2. Your notebook")).to_have_text("2/3")
    expect(reader.button("Run here")).to_have_count(0)

    reader.open(2).run_here()
    expect(page.locator(".page-toc .km-tick")).to_have_count(2)
    reader.cell("%%exercise 2.1").holds("%%exercise 2.1\none")
    for cell in (newer, damaged):
        cell.holds(cell.original)
        cell.write("mine")
    kept = [stored[EDITS + cell.id] for cell in (newer, damaged)]
    assert sorted(leftovers(page).all_text_contents()) == sorted(kept)


def test_with_full_storage_and_no_network_the_answers_still_come_out(reader, page, tmp_path):
    reader.open(2).run_here()
    page.evaluate(FILL_STORAGE)
    reader.cell("%%exercise 2.1").write(solved("2.1"))
    reader.is_told("storage is full")
    page.route("**/downloads/*", lambda route: route.abort())
    archive = reader.download(tmp_path)
    reader.is_told("could not be fetched")
    subprocess.run([KMR, "grade", archive, "--lessons", "2.1"], check=True)

    page.evaluate("localStorage.clear()")
    reader.cell("saved =").write("room again")
    expect(reader.messages).not_to_contain_text("storage")
    page.reload()
    reader.run_here().cell("%%exercise 2.1").holds(solved("2.1"))


def test_forbidden_storage_is_named(reader, page):
    reader.open(2)
    page.evaluate("""Object.defineProperty(window, "localStorage", {
        get() { throw new DOMException("denied", "SecurityError") } }) && 0""")
    reader.run_here().cell("saved =").write("mine").holds("mine")
    reader.is_told("storage is switched off")


def test_the_keyboard_reaches_every_cell_and_leaves_it(reader, page):
    reader.open(2).button("Run here").press("Enter")
    first, second = reader.cell("%load_ext"), reader.cell("%%kernel writer")
    second.editor.focus()
    page.keyboard.press("Tab")
    expect(second.button("Run")).to_be_focused()

    page.keyboard.press("Shift+Tab")
    for key in ("/", "Tab", "Escape", "Tab"):
        page.keyboard.press(key)
    expect(second.button("Run")).to_be_focused()
    assert second.editor.locator(".cm-line").first.text_content() == "    /%%kernel writer.cpp"
    expect(second.node.locator(".cm-lineNumbers").get_by_text("12")).to_be_visible()
    page.keyboard.press("Enter")
    expect(first.words).to_have_text("Waiting")
    reader.button("Stop").press("Enter")
    expect(reader.button("Run here")).to_be_focused()
    expect(first.words).to_have_text("Not run yet")
