"""`--feedback`: a page for each learner."""

from pathlib import Path

from support.course import mistaken, solved, write_notebook
from support.downloads import work, write_files

CTA_EXERCISE = Path(__file__).with_name("cta_exercise")
MARKUP = "</pre></title><img src=x onerror=alert(1)><script>alert(1)</script>"


def test_a_page_holds_its_learners_text_as_text_and_nobody_elses(grade_class, page):
    name = "<i>Zoë & co"
    files = {f"{name}/<b>.ipynb": work("right", MARKUP), "bob.ipynb": work("right")}
    outcome = grade_class(write_files("class", files), "--feedback", "pages")
    assert "bob" in outcome.notes[name]
    assert sorted(path.name for path in Path("pages").iterdir()) == ["bob.html", "i_Zoë_co.html"]
    file = Path("pages/i_Zoë_co.html").resolve()
    assert "bob" not in file.read_text()
    assert "right_and_secret" not in file.read_text()
    page.goto(file.as_uri())
    assert page.title() == f"Feedback for {name}"
    assert page.locator("img, script, i, b").count() == 0
    assert f"Not so: {MARKUP}" in page.locator(".km-failed").inner_text()
    assert "1 of 2 points" in page.inner_text("body")


def test_no_two_learners_share_a_page(grade_class):
    names = ["a b", "A_b", "a?b", "???", "é" * 120]
    grade_class(write_files("class", {f"{n}.ipynb": work() for n in names}), "--feedback", "pages")
    assert len({path.name.casefold() for path in Path("pages").glob("*.html")}) == len(names)


def test_the_views_work_with_no_other_file(grade, page):
    square = (CTA_EXERCISE / "solution.ph").read_text()
    overlapping = f"%%exercise 90.1\n{square.replace('BLOCK * ctx', 'ctx')}"
    write_notebook(Path("ann.ipynb"), mistaken("35.1"), overlapping)
    grade("ann.ipynb", "--exercises", CTA_EXERCISE, "--lessons", "35.1,90", "--feedback", "pages")
    address = Path("pages/ann.html").resolve().as_uri()
    page.goto(address)
    for id in ("35.1", "90.1"):
        page.locator(f'[id="{id}"] .km-frame').wait_for()
    assert page.errors == []
    assert [url for url in page.urls if not url.startswith(("blob:", "data:"))] == [address]


def test_the_published_solution_is_not_noted_as_shared(grade):
    for name in ("ann", "bob"):
        write_notebook(Path("class", f"{name}.ipynb"), solved("16.1"))
    outcome = grade("--class", "class", "--lessons", "16.1")
    assert outcome.code == 0
    assert [one["notes"] for one in outcome.report["submissions"]] == [[], []]


def test_a_report_quotes_no_line_of_the_solution_that_runs_beside_the_answer(grade):
    write_notebook(Path("ann.ipynb"), mistaken("23.2"))
    grade("ann.ipynb", "--lessons", "23.2", "--feedback", "pages")
    page = Path("pages/ann.html").read_text()
    assert "movement.cpp:" in page
    assert "| if (!compute.wait_front" in page
    assert "movement.move" not in page
