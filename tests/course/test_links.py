"""Every link in a copy leads to a page in that copy."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from komorebi._base.rules import table
from support.course import sources

LINK = re.compile(r"\]\((?!https?:)([\w./-]*)(?:#([^)]+))?\)")
CODE = re.compile(r"^(```+).*?^\1$", re.M | re.S)


def text_of(page):
    if page.suffix == ".md":
        return CODE.sub("", page.read_text("utf-8"))
    return "\n".join(source for source in sources(page) if not source.startswith(("%%", "(cells")))


def leads_somewhere(page, path, anchor):
    target = (page.parent / (path or page.name)).resolve()
    if not (target.is_file() and target.is_relative_to(Path("copy").resolve())):
        return False
    headings = re.findall(r"^#+ (.*)", text_of(target), re.M) if anchor else []
    return not anchor or anchor in [one.replace("`", "").replace(" ", "-") for one in headings]


@pytest.mark.parametrize("only", [[], ["--lessons", "16,30"]], ids=["whole", "part"])
def test_no_link_is_dead(kmr, only):
    assert kmr("export", "copy", *only).code == 0
    pages = [*Path("copy").rglob("*.ipynb"), *Path("copy").rglob("*.md")]
    links = [(page, *link) for page in pages for link in LINK.findall(text_of(page))]
    links = [link for link in links if re.search(r"\.\w", link[1]) or link[2]]  # not C++'s lambdas
    assert len(links) > 500
    assert [link for link in links if not leads_somewhere(*link)] == []
    assert "already at version" in kmr("update", "copy").out


def test_the_pages_need_no_sphinx(kmr):
    kmr("export", "copy", "--lessons", "1")
    pages = {page.stem: page.read_text("utf-8") for page in Path("copy/_book").rglob("*.md")}
    assert [name for name, text in pages.items() if re.search(r"```\{|\{py:", text)] == []
    assert [id for id in table() if f"**`{id}`**" not in pages["rules"]] == []
    assert "**accelerator**: A chip" in pages["glossary"]
    assert "`help(km.Session)`" in pages["host"]
    assert "4096 of 4096 pixels agree" in pages["computing_on_a_tile"]


@pytest.mark.thorough
def test_links_open_in_jupyterlab(kmr, lab, page):
    kmr("export", str(lab.folder), "--lessons", "2")
    [notebook] = lab.folder.glob("*/*.ipynb")
    lab.open(notebook)
    shown = page.locator(".jp-MarkdownViewer:visible")
    page.locator(".jp-Notebook a[href*='03_the_card']").first.click()
    expect(shown.locator("h1")).to_contain_text("3. The card", timeout=30_000)
    expect(shown.locator("img").first).not_to_have_js_property("naturalWidth", 0, timeout=30_000)

    lab.command("docmanager:open", path=f"{lab.folder.name}/{notebook.relative_to(lab.folder)}")
    page.locator(".jp-Notebook a[href*='attached-card']").first.click()
    expect(shown.locator("h1")).to_contain_text("attached card", timeout=30_000)
    shown.locator("a[href*='status.md']").first.click()
    heading = shown.get_by_role("heading", name="The attached card on ttsim")
    expect(heading).to_be_in_viewport(timeout=30_000)
    assert "Could not find path" not in page.content()
