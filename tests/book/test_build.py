import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from support.book import ROOT, Book

# Stand-ins, so that these tests are of the book alone.
MAGICS = """
for name in ("kernel", "change", "exercise"):
    get_ipython().register_magic_function(lambda line, cell: None, "cell", name)
"""
PIECES = """
for piece in ("one", " line\\n", "\\n", "10%", "\\r100%\\n"):
    print(piece, end="", flush=True)
display("between")
print("after")
"""


@pytest.fixture(scope="module")
def repository():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KM_REPOSITORY", "https://example.org/a <b>/course.git")
        yield


@pytest.fixture(scope="module")
def book(tmp_path_factory, repository):
    return Book(
        tmp_path_factory.mktemp("book"),
        MAGICS,
        "%%kernel reader.cpp\nconstexpr int first = 1;  // it's C++",
        "%%exercise 16.1 writer.cpp\nconstexpr int second = 2; @",
        "%%exercise 15.1\ndef third(): pass",
        "%%exercise P1 host.py\nimport os  # don't\n\n%%kernel a.cpp\nvolatile int a;  // won't",
        "%%change a.cpp as b.cpp\n kept\n-gone\n+come",
        "import ipywidgets; slider = ipywidgets.IntSlider(); print(6 * 7)",
        new_code_cell("print('the answer')", metadata={"tags": ["prediction", "hide-input"]}),
        PIECES,
        text="A page about buffers.\n\n```{km-get-the-course}\n```",
    ).build()


def test_a_page_asks_for_nothing_outside_the_book(book, page):
    page.goto(book.url, wait_until="networkidle")
    assert page.locator(".cell_output").first.inner_text().strip() == "42"
    assert [url for url in page.urls if not url.startswith(("file:", "data:"))] == []
    assert page.errors == []
    assert "widget-state" not in page.content()


def test_what_a_cell_prints_keeps_its_lines_and_its_order(book, page):
    page.goto(book.url)
    shown = page.locator(".cell_output").last.locator("pre").all_text_contents()
    assert [text.strip() for text in shown] == ["one line\n\n100%", "'between'", "after"]


def test_the_repositorys_address_comes_from_one_setting(book, page):
    page.goto(book.url)
    assert "git clone 'https://example.org/a <b>/course.git' komorebi" in page.inner_text("article")
    workflow = (ROOT / ".github/workflows/pages.yml").read_text()
    assert "KM_REPOSITORY: ${{ github.server_url }}/${{ github.repository }}" in workflow


def test_search_works_from_files(book, page):
    page.goto(book.url.replace("book/page.html", "search.html?q=buffers"))
    page.locator("#search-results a", has_text="A page").wait_for()
    assert page.errors == []


def test_kernel_cells_are_coloured_as_cpp_and_python_answers_are_not(book, page):
    page.goto(book.url)
    kernels = page.locator(".highlight-kernel-cell")
    assert kernels.locator(".k").all_inner_texts() == ["constexpr", "constexpr"]
    assert kernels.locator(".c1").all_inner_texts() == ["// it's C++"]
    assert kernels.first.locator(".linenos").all_inner_texts() == ["1", "2"]
    assert kernels.filter(has_text="third").count() == 0
    answer, files = page.locator(".highlight-python-cell").all()
    assert answer.locator(".k").all_inner_texts() == ["def", "pass"]
    assert files.locator(".kn, .k, .c1").all_inner_texts() == [
        *("import", "# don't"),
        *("volatile", "// won't"),
    ]


def test_a_change_is_coloured_as_a_diff(book, page):
    page.goto(book.url)
    lines = page.locator(".highlight-change-cell :is(.gd, .gi)")
    assert lines.all_inner_texts() == ["-gone", "+come"]
    colours = lines.evaluate_all("(all) => all.map((one) => getComputedStyle(one).backgroundColor)")
    assert len({*colours, "rgba(0, 0, 0, 0)"}) == 3


def test_a_predictions_output_is_folded(book, page):
    page.goto(book.url)
    output = page.locator(".tag_prediction .cell_output")
    expect(output).to_be_hidden()
    page.get_by_text("Show what happened").click()
    expect(output).to_be_visible()
    expect(output.locator("pre")).to_have_text("the answer")


def test_the_menu_opens_on_a_narrow_screen(book, page):
    page.set_viewport_size({"width": 400, "height": 800})
    page.goto(book.url)
    page.locator("button.primary-toggle:visible").click()
    page.locator("#pst-primary-sidebar-modal").get_by_role("link", name="A page").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 400


@pytest.mark.thorough
def test_a_failing_cell_fails_the_build(tmp_path):
    made = Book(tmp_path, "1 / 0").make()
    assert made.returncode != 0
    assert "ZeroDivisionError" in made.stdout


@pytest.mark.thorough
def test_a_warning_fails_every_build(tmp_path):
    book = Book(tmp_path, text="[nowhere](missing.md) and {math}`x^2`")
    for made in (book.make(), book.make()):
        assert made.returncode != 0
        assert "missing.md" in made.stdout
        assert "must work offline" in made.stdout


@pytest.mark.thorough
def test_notebooks_run_again_only_when_the_code_under_them_changes(tmp_path):
    runs = tmp_path / "runs.txt"
    book = Book(tmp_path, f"print('ran', file=open({str(runs)!r}, 'a'), flush=True)")
    book.build().build()
    assert runs.read_text() == "ran\n"
    (tmp_path / "runtime").mkdir()
    (tmp_path / "runtime/card.cpp").write_text("// changed")
    book.build()
    assert runs.read_text() == "ran\nran\n"
