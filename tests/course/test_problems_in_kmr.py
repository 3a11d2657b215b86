"""Problems in a learner's copy, in a notebook and in `kmr grade`."""

import csv
import json
import zipfile
from pathlib import Path

import pytest
from IPython.utils.capture import capture_output

from komorebi.course._checking import catalogue
from komorebi.course._grading import jobs
from support.course import edit, scored, sources, unsolved, write_notebook

ID = "P3"
PROBLEM = catalogue.problems()[ID]
NOTEBOOK = Path("copy", catalogue.problem_pages()[PROBLEM.number].path)
BEST = Path(f"copy/.komorebi-bests/{ID}.json")
SILVER, GOLD = (reference.cycles for reference in PROBLEM.references[1:])


def held():
    return {f"P{int(path.parent.name[:2])}" for path in Path("copy/problems").glob("*/*.ipynb")}


def test_a_copy_holds_the_problems_that_follow_its_lessons(kmr):
    kmr("export", "copy", "--lessons", "16")
    assert held() == set()
    assert f"comes with lesson {PROBLEM.after}" in kmr("reset", ID, "copy").err
    assert f"comes with lesson {PROBLEM.after}" in kmr("export", "copy", "--lessons", ID).err
    kmr("export", "copy", "--lessons", PROBLEM.after, "--solved")
    assert held() == {id for id, one in catalogue.problems().items() if one.after == PROBLEM.after}
    assert scored(ID, "bronze").strip() in sources(NOTEBOOK)


def test_update_keeps_an_answer_and_reset_restores_the_blank_page(kmr, course):
    kmr("export", "copy", "--lessons", PROBLEM.after, "--no-solutions")
    blank = NOTEBOOK.read_bytes()
    assert b"host.py --no-solution" in blank
    edit(NOTEBOOK, "%%exercise", mine := f"%%exercise {ID} host.py --no-solution\nmine = 1")
    renamed = NOTEBOOK.rename(NOTEBOOK.with_name("mine.ipynb"))
    edit(course / NOTEBOOK.relative_to("copy"), "# Problem", "# A newer title")
    assert f"with your answers to {ID}" in kmr("update", "copy").out
    assert {mine, "# A newer title"} <= set(sources(renamed))
    assert kmr("reset", ID.lower(), "copy").code == 0
    assert mine not in sources(renamed)


def test_without_the_flag_no_report_has_a_problem(grade, kmr):
    write_notebook(Path("ann/a.ipynb"), unsolved("23.1"))
    without = grade("ann", "--lessons", "23")
    write_notebook(Path("ann/b.ipynb"), scored(ID, "gold"))
    outcome = grade("ann", "--lessons", "23")
    assert (outcome.report, outcome.out) == (without.report, without.out)
    assert list(outcome.report) == ["format", "course_version", "seed", "submissions", "unread"]
    assert "cycles" not in outcome.exercises()["23.1"]
    assert "only with --problems" in grade("ann/b.ipynb").out
    assert "add --problems" in kmr("grade", "ann", "--lessons", ID).err
    assert "no problem P99" in kmr("grade", "ann", "--problems", "--lessons", "P99").err


def test_what_the_flag_selects(grade, kmr):
    kmr("export", "copy")

    def selected(*arguments):
        return list(grade(*arguments, "--problems").statuses())

    assert selected("copy") == [*catalogue.exercises(), *catalogue.problems()]
    assert selected("copy/problems") == list(catalogue.problems())
    assert selected(NOTEBOOK) == selected(NOTEBOOK.parent) == [ID]
    assert selected("copy", "--lessons", "p3,16.1") == ["16.1", ID]
    assert selected("copy", "--lessons", "14") == ["14.1", "14.2", "14.3", "P1"]
    kmr("export", "a.zip", "--gradescope", "--problems", "--lessons", ID, "--course", "https://a")
    assert b"--lessons P3 --problems" in zipfile.ZipFile("a.zip").read("run_autograder")


def test_a_class_is_ranked_and_ties_share_a_place(grade):
    gold = scored(ID, "gold")
    answers = {"ann": scored(ID, "silver"), "bob": gold, "cy": gold, "dee": f"%%exercise {ID}\n1"}
    for name, answer in answers.items():
        write_notebook(Path(f"class/{name}.ipynb"), answer)
    reports = ["--csv", "all.csv", "--feedback", "pages", "--no-sandbox"]
    outcome = grade("--class", "class", "--problems", "--lessons", ID, "--seed", 7, *reports)
    assert outcome.code == 1
    ranked = [(1, "bob", GOLD, "gold"), (1, "cy", GOLD, "gold"), (3, "ann", SILVER, "silver")]
    assert [tuple(row.values()) for row in outcome.report["ranking"][ID]] == ranked
    keys = ("status", "points", "cycles", "medal")
    assert [outcome.exercises("ann")[ID][key] for key in keys] == ["passed", 1, SILVER, "silver"]
    assert [outcome.exercises("dee")[ID][key] for key in keys] == ["failed", 0, None, None]
    ann, *_, dee = csv.DictReader(Path("all.csv").read_text().splitlines())
    columns = ["problem P3", "P3 cycles", "P3 medal", "P3 place"]
    assert [ann[name] for name in columns] == ["passed", str(SILVER), "silver", "3"]
    assert [dee[name] for name in columns] == ["failed", "", "", ""]
    assert ["3", "ann", f"{SILVER:,}", "silver"] in map(str.split, outcome.out.splitlines())
    assert "bob: The answer to P3 is the course's own gold solution." in outcome.out
    page = Path("pages/ann.html").read_text()
    assert "place 3 in your class" in page
    assert "bob" not in page


def test_a_score_goes_to_gradescopes_leaderboard_and_no_best_is_trusted(grade, kmr):
    kmr("export", "copy", "--lessons", PROBLEM.after)
    edit(NOTEBOOK, "%%exercise", scored(ID, "silver"))
    BEST.parent.mkdir()
    BEST.write_text(json.dumps({"format": 1, "cycles": GOLD}))
    outcome = grade("copy", "--problems", "--lessons", ID, "--gradescope", "results.json")
    assert (outcome.code, outcome.exercises()[ID]["medal"]) == (0, "silver")
    board = json.loads(Path("results.json").read_text())["leaderboard"]
    assert board == [{"name": "P3 cycles", "value": SILVER, "order": "asc"}]
    [line] = (line for line in kmr("progress", "copy").out.splitlines() if line.startswith(ID))
    assert line.split()[-4:] == ["✓", f"{SILVER:,}", f"{GOLD:,}", "gold"]


def test_a_class_runs_a_problem_only_in_the_sandbox(monkeypatch):
    monkeypatch.setattr(jobs.sandbox, "obstacle", lambda: "is not installed")
    verdict = jobs._run(jobs.Job(ID, "1", 2), jobs.GradingSettings(needs_sandbox=True))
    assert (verdict.status, "--no-sandbox" in verdict.message) == ("error", True)


def shown(shell, source):
    with capture_output() as captured:
        shell.run_cell(source).raise_error()
    return captured.outputs[0].data


@pytest.fixture
def in_a_copy(kmr, shell, monkeypatch, tmp_path):
    kmr("export", "copy", "--lessons", PROBLEM.after)
    shell.display_formatter.active_types = ["text/plain", "text/html"]
    monkeypatch.chdir(NOTEBOOK.parent)
    return tmp_path / BEST


def test_a_notebook_keeps_the_best_and_shows_it_only_in_html(in_a_copy, shell):
    marks = f"from komorebi.course import show_marks; show_marks({ID!r})"
    before = shown(shell, marks)
    assert "your best" not in before["text/html"]
    assert f"{PROBLEM.marks['gold']:,}" in before["text/plain"]
    shown(shell, scored(ID, "gold"))
    slower, after = shown(shell, scored(ID, "silver")), shown(shell, marks)
    assert json.loads(in_a_copy.read_text()) == {"format": 1, "cycles": GOLD}
    assert slower["text/plain"].startswith(f"✓ Problem {ID}: passed, silver")
    assert after["text/plain"] == before["text/plain"]
    assert f" {GOLD:,} " not in slower["text/plain"]
    for data in (slower, after):
        assert f">{GOLD:,}<" in data["text/html"].partition("your best")[2].partition("</tr>")[0]


def test_a_best_that_is_damaged_or_cannot_be_written_stops_no_cell(in_a_copy, shell):
    marks = f"from komorebi.course import show_marks; show_marks({ID!r})"
    in_a_copy.parent.mkdir()
    for damage in (b"", b"\xff{", b"[" * 900, b'{"cycles": -1}', b'{"cycles": true}'):
        in_a_copy.write_bytes(damage)
        assert "your best" not in shown(shell, marks)["text/html"]
    in_a_copy.unlink()
    in_a_copy.mkdir()
    assert "passed, gold" in shown(shell, scored(ID, "gold"))["text/plain"]
