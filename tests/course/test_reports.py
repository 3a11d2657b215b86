"""The report files, and that a learner's text stays text in each."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from support.course import cell, solved, write_notebook

NAMES = ["=1+1", " @SUM(A1)", "a;-2", "<b>Zoë|[x](y)\n\x1b[2J"]


def test_one_learners_reports_agree(kmr, monkeypatch):
    write_notebook(Path("ann/a.ipynb"), solved("16.1"), cell("16.2", "#error <b>]]>\x01```"))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    Path("summary.md").write_text("earlier\n")
    files = ["--csv", "r.csv", "--junit", "out/r.xml", "--gradescope", "results.json"]
    assert kmr("grade", "ann", "--lessons", "16", *files).code == 1

    [row] = csv.DictReader(Path("r.csv").read_text().splitlines())
    assert (row["name"], row["points"], row["max_points"]) == ("ann", "1", "3")
    assert [row[f"exercise 16.{n}"] for n in (1, 2, 3)] == ["passed", "failed", "not_attempted"]

    [suite] = ElementTree.parse("out/r.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors", "skipped")] == list("3101")
    assert [[child.tag for child in case] for case in suite] == [[], ["failure"], ["skipped"]]
    assert "<b>]]>" in suite.find(".//failure").text

    results = json.loads(Path("results.json").read_text())
    assert results["score"] == 1
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [
        (1, 1),
        (0, 1),
        (0, 1),
    ]

    summary = MarkdownIt().enable("table").render(Path("summary.md").read_text())
    assert summary.startswith("<p>earlier")
    assert "<td>failed</td>" in summary
    assert "&lt;b&gt;]]&gt;" in summary


@pytest.fixture
def awkward_class(kmr):
    for name in NAMES:
        write_notebook(Path("class", name, "a.ipynb"), "%%exercise 99.1\nint x;")


@pytest.mark.usefixtures("awkward_class")
@pytest.mark.parametrize("delimiter", ",;")
def test_no_csv_cell_is_a_formula(kmr, delimiter):
    kmr("grade", "--class", "class", "--csv", "r.csv")
    text = Path("r.csv").read_text("utf-8-sig")
    rows = list(csv.reader(text.splitlines(), delimiter=delimiter))
    assert len(rows) == len(NAMES) + 1
    assert [cell for row in rows for cell in row if cell.strip()[:1] in tuple("=+-@")] == []
    assert "'=1+1" in text


@pytest.mark.usefixtures("awkward_class")
def test_names_stay_text_in_the_terminal_the_summary_and_junit(kmr, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    assert "\x1b" not in kmr("grade", "--class", "class", "--junit", "r.xml").out
    assert len(ElementTree.parse("r.xml").getroot()) == len(NAMES)
    summary = MarkdownIt().enable("table").render(Path("summary.md").read_text())
    assert "<td>&lt;b&gt;Zoë|[x](y)" in summary
    assert "<a " not in summary
