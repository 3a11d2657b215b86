"""Every page of the built book, in a browser."""

import functools
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from komorebi._base.rules import table
from komorebi.course._checking.catalogue import exercises, problem_pages, problems
from support import looks
from support.axe import violations
from support.book import ROOT, built, lesson_page
from support.course import SAMPLE

LESSONS = range(1, 43)
OTHER_PAGES = sorted(
    path.relative_to(ROOT).with_suffix(".html") for path in ROOT.glob("book/**/*.md")
)
AUDITED = [
    Path("search.html"),
    *OTHER_PAGES,
    *(one.notebook.relative_to(ROOT).with_suffix(".html") for one in SAMPLE.values()),
    problem_pages()[3].notebook.relative_to(ROOT).with_suffix(".html"),
]
PHONE = {"width": 360, "height": 740}
PATIENCE = 30_000


def visit(page, path):
    page.goto(path.as_uri())
    undrawn = page.locator(".km-widget:not(:has(.km-frame))")
    expect(undrawn).to_have_count(0, timeout=PATIENCE)


def operate(view):
    """Use a view's controls, and require that what it says changes."""
    picture = view.locator(".km-body")
    before = picture.text_content()
    kind = view.get_attribute("aria-label")
    if kind == "Timeline":
        view.get_by_role("button", name="Zoom in").click()
    elif kind == "TileView":
        view.get_by_role("button", name="Memory order").click()
    elif kind == "CoverageView":
        view.locator('[aria-pressed="false"]', has_text=re.compile("Lanes|Tiles")).first.click()
    else:
        slider = view.get_by_role("slider")
        at_the_end = slider.input_value() == slider.get_attribute("max")
        view.get_by_role("button", name=f"Go to the {'start' if at_the_end else 'end'}").click()
    expect(picture).not_to_have_text(before, timeout=PATIENCE)


@functools.cache
def anchors(path):
    return set(re.findall(r' id="([^"]+)"', path.read_text("utf-8")))


def leads_nowhere(address):
    parts = urlsplit(address)
    path = Path(unquote(parts.path))
    if not path.is_file() or not path.is_relative_to(ROOT / "_build/html"):
        return True
    return bool(parts.fragment) and unquote(parts.fragment) not in anchors(path)


def label_sizes(page):
    """In pixels as shown, of each picture's smallest label. A plot's is drawn 12 high."""
    for address, scale in page.locator("article img").evaluate_all(
        "(all) => all.map((image) => [image.src, image.width / image.naturalWidth])"
    ):
        if address.endswith(".svg"):
            drawing = Path(unquote(urlsplit(address).path)).read_text("utf-8")
            yield scale * min(map(float, re.findall(r'font(?:-size)?(?:="|: ?)([\d.]+)', drawing)))
        else:
            yield scale * 12


def check_what_every_page_owes(page):
    links = page.evaluate("[...document.querySelectorAll('a[href]')].map((link) => link.href)")
    assert [link for link in set(links) if link.startswith("file:") and leads_nowhere(link)] == []
    assert page.locator("article a.reference.download").count() == 0, "a link to a source file"
    expect(page.locator(".bd-docs-nav .current > a")).to_be_in_viewport()
    described = page.locator("article img").evaluate_all("(all) => all.map((image) => image.alt)")
    assert [text for text in described if len(text.split()) < 5] == []

    for size in (looks.LAPTOP, looks.PHONE):
        page.set_viewport_size(size)
        for view in page.locator(".km-frame:visible").all():
            assert looks.screen_faults(view) == [], (size, view.locator(".km-title").inner_text())

    page.set_viewport_size(PHONE)
    assert [size for size in label_sizes(page) if size < 10] == []
    # The theme would scroll the article by itself, and leave the document as it is.
    page.wait_for_function(
        """() => ["html", ".bd-article-container", "article.bd-article"]
            .map((name) => document.querySelector(name))
            .every((box) => box.scrollWidth <= box.clientWidth)""",
        timeout=PATIENCE,
    )
    assert [url for url in page.urls if not url.startswith(("file:", "data:", "blob:"))] == []
    assert page.errors == []


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson(page, number):
    visit(page, lesson_page(number))

    place = page.get_by_role("navigation", name="Lessons")
    assert f"Lesson {number} of 42" in place.text_content()
    neighbours = place.locator("a").evaluate_all("(links) => links.map((link) => link.href)")
    assert neighbours == [lesson_page(n).as_uri() for n in (number - 1, number + 1) if n in LESSONS]
    assert page.locator(".lesson-run pre").text_content().strip() == f"make lab LESSON={number}"
    assert f"lesson-{number:02}.zip" in page.locator(".lesson-run [download]").get_attribute("href")

    own = [exercise for exercise in exercises().values() if exercise.lesson == number]
    solutions = page.locator(".km-exercise summary", has_text=re.compile("^Solution$"))
    assert solutions.count() == len(own) >= 3
    assert page.locator(":is(.km-exercise details, .km-prediction)[open]").count() == 0

    for fold in page.locator(".km-prediction > summary").all():
        fold.click()
    # A DebugView moves only while a kernel is behind it.
    operate(page.locator('.km-frame:visible:not([aria-label="DebugView"])').first)
    check_what_every_page_owes(page)


@pytest.mark.parametrize("problem", problems().values(), ids=list(problems()))
def test_a_problem(page, problem):
    visit(page, built(f"lessons/{problem_pages()[problem.number].path}".replace(".ipynb", ".html")))
    place = page.get_by_role("navigation", name="Problems")
    assert f"Problem {problem.number} of {len(problems())}" in place.text_content()
    download = page.locator(".lesson-run [download]").get_attribute("href")
    assert download.endswith(f"lesson-{problem.after}.zip")
    expect(page.locator(".km-marks")).to_contain_text(f"{problem.marks['gold']:,}")
    assert page.locator(".km-exercise details[open]").count() == 0
    check_what_every_page_owes(page)


def test_the_table_of_problems_leads_to_each(page):
    visit(page, built("book/exercises.html"))
    links = page.locator(".km-problems a").all_inner_texts()
    assert links == [f"{id}. {one.title}" for id, one in problems().items()]


@pytest.mark.parametrize("name", OTHER_PAGES, ids=lambda name: name.stem)
def test_another_page(page, name):
    visit(page, built(name))
    check_what_every_page_owes(page)


def audit(path):
    """A page of each kind is audited in every run."""
    is_typical = path.stem in (
        "search",
        "welcome",
        "exercises",
        "host",
        "broadcast",
        "sum_a_tensor",
    )
    return pytest.param(path, id=path.stem, marks=() if is_typical else pytest.mark.thorough)


@pytest.mark.parametrize("path", [audit(path) for path in AUDITED])
def test_axe_finds_no_fault(page, path):
    """The views have a test of their own. A page is seen wide and light, then narrow and dark."""
    for size, scheme in [(page.viewport_size, "light"), (PHONE, "dark")]:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        visit(page, built(path))
        assert violations(page, exclude=[".km-widget"]) == []


def test_a_phones_menu_opens_at_the_current_lesson(page):
    page.set_viewport_size(PHONE)
    visit(page, lesson_page(37))
    page.locator("button.primary-toggle:visible").click()
    expect(page.locator(".bd-docs-nav .current > a")).to_be_in_viewport()


def test_the_front_door_leads_to_a_live_widget_and_to_lesson_1(page):
    page.goto(built("index.html").as_uri())
    page.wait_for_url("**/welcome.html")
    operate(page.locator(".km-frame"))
    page.locator("article").get_by_role("link", name="lesson 1", exact=True).click()
    page.wait_for_url(lesson_page(1).as_uri())


def test_hints_open_one_at_a_time_and_then_the_solution(page):
    visit(page, lesson_page(16))
    verdict = page.locator(".km-exercise").first
    for hint in verdict.get_by_text(re.compile(r"^Hint \d")).all():
        expect(verdict.get_by_text("Solution", exact=True)).to_be_hidden()
        hint.click()
    expect(verdict.locator(".highlight").first).to_be_hidden()
    verdict.get_by_text("Solution", exact=True).click()
    expect(verdict.locator(".highlight").first).to_be_visible()


def test_a_phone_stacks_a_tables_cells_under_their_headings(page):
    page.set_viewport_size(PHONE)
    visit(page, built("book/exercises.html"))
    first, second, _ = page.locator("article tbody tr").first.locator("td").all()
    assert first.bounding_box()["y"] < second.bounding_box()["y"]
    assert "In reports" in second.evaluate("(cell) => getComputedStyle(cell, '::before').content")


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("double buffering", "19. Circular buffers"),
        ("roofline", "Glossary"),
        ("submit_many", "komorebi.Run.submit_many"),
        ("noc_async_read_page", "Kernel calls"),
    ],
)
def test_search(page, words, found):
    visit(page, built("book/exercises.html"))
    page.locator("button.search-button-field:visible").click()
    page.keyboard.type(words)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    page.locator("#search-results a", has_text=found).first.wait_for()
    assert page.errors == []


def test_a_search_for_a_call_gives_its_entry_and_then_the_lessons_in_order(page):
    page.goto(built("search.html").as_uri() + "?q=noc_async_read_page")
    results = page.locator("#search-results a")
    results.nth(2).wait_for()
    assert "calls.html#" in results.first.get_attribute("href")
    assert [title.split(".")[0] for title in results.all_inner_texts()[1:3]] == ["13", "16"]


def test_a_search_for_any_indexed_name_gives_its_entry_first(page):
    page.goto(built("search.html").as_uri() + "?q=km::Writer")
    expect(page.locator("#search-results a").first).to_have_text("km::Writer")
    names = page.evaluate(
        """Object.entries(Search._index.objects).flatMap(([prefix, entries]) =>
            entries.map((entry) => (prefix && prefix + ".") + entry[4]))"""
    )
    assert {*table(), "km::Writer", "cb_push_back", "komorebi.Run.wait"} <= set(names)
    assert {"%%kernel", "%%cta", "%%exercise", "kmr grade", "kmx_main"} <= set(names)
    typed = {
        "km.Session": "komorebi.Session",
        "run.wait()": "komorebi.Run.wait",
        "cb_push_back(0, 1);": "cb_push_back",
        "'km::Writer::run'": "km::Writer",
    }
    wanted = {name: name for name in names} | typed | {"submit_many": "komorebi.Run.submit_many"}
    firsts = page.evaluate(
        """(queries) => queries.map((query) =>
            Search._performSearch(...Search._parseQuery(query)).at(-1)?.[1])""",
        list(wanted),
    )
    assert dict(zip(wanted, firsts, strict=True)) == wanted
