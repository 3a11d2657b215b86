"""Work from a first-edition copy is graded on the exercises that it had.

Each archive in `tests/released/copies` holds the notebooks and the record that its release's
`kmr export copy --lessons 5,14` wrote, and all that release's answer cells in `starters.ipynb`.
"""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest

from komorebi.course._checking import catalogue
from support.course import edit, solved, sources, unsolved, write_notebook

RELEASED = Path(__file__).parents[1] / "released"
each_release = pytest.mark.parametrize("release", ["3c64239", "fefc3bf", "e6d4e63"])
FIVE, RECORD = "05_commands/commands.ipynb", ".komorebi-course.json"
OLD, NEW = ["5.1", "5.2"], ["5.1", "5.2", "5.3"]
ANSWERS = json.loads((RELEASED / "3c64239/answers.json").read_text("utf-8"))


def old_copy(folder, release="e6d4e63"):
    with zipfile.ZipFile(RELEASED / f"copies/{release}.zip") as archive:
        archive.extractall("unpacked")
    return Path(shutil.move("unpacked/copy", folder))


def drop(notebook, is_unwanted):
    stored = nbformat.read(notebook, 4)
    stored.cells = [cell for cell in stored.cells if not is_unwanted(cell)]
    nbformat.write(stored, notebook)


def without_the_third(cell):
    return cell.source.startswith("%%exercise 5.3") or "### 5.3" in cell.source


@each_release
def test_every_untouched_starter_is_not_attempted(grade, release):
    old_copy("copy", release)
    assert list(grade("unpacked/starters.ipynb").statuses().values()) == ["not_attempted"] * 87
    for work in ("copy", shutil.make_archive("work", "zip", "copy")):
        assert list(grade(work).statuses()) == list(ANSWERS)


@each_release
def test_a_solved_lesson_keeps_its_full_marks_however_it_is_handed_in(grade, release):
    copy = old_copy("copy", release)
    for id in OLD:
        edit(copy / FIVE, f"%%exercise {id}", "\n".join(ANSWERS[id]))
    outcome = grade(copy, "--lessons", "5")  # as its workflow does
    [one] = outcome.report["submissions"]
    assert (outcome.code, one["points"], one["max_points"], one["notes"]) == (0, 2, 2, [])
    assert "did not have them: 5.3" in outcome.out
    old_copy("fresh", release)
    assert list(grade(shutil.copy(f"fresh/{FIVE}", "loose.ipynb")).statuses()) == OLD
    assert list(grade("fresh/05_commands").statuses()) == OLD


def test_an_edition_or_an_id_that_is_named_counts_for_any_copy(grade, kmr):
    old_copy("old")
    kmr("export", "new", "--lessons", "5")
    assert list(grade("old", "--lessons", "5", "--edition", "2").statuses()) == NEW
    assert list(grade("old", "--lessons", "5,5.3").statuses()) == NEW
    assert list(grade("new", "--lessons", "5", "--edition", "1").statuses()) == OLD
    assert list(grade("new", "--lessons", "5.1,5.2").statuses()) == OLD  # a released autograder
    kmr(
        "export",
        "a.zip",
        "--gradescope",
        "--lessons",
        "5",
        "--edition",
        "1",
        "--course",
        "https://a",
    )
    assert b"--lessons 5.1,5.2 " in zipfile.ZipFile("a.zip").read("run_autograder")


def test_no_deletion_and_no_record_excuses_a_learner_in_a_class(grade, kmr):
    kmr("export", "class/honest", "--lessons", "5")
    old_record = old_copy("old") / RECORD
    for name in ("cell", "all text", "notebook"):
        shutil.copytree("class/honest", f"class/{name}")
        shutil.copy(old_record, f"class/{name}")
        drop(f"class/{name}/{FIVE}", without_the_third)
    drop(f"class/all text/{FIVE}", lambda cell: cell.cell_type == "markdown")
    Path("class/notebook", FIVE).unlink()
    outcome = grade("--class", "class", "--lessons", "5")
    assert [one["max_points"] for one in outcome.report["submissions"]] == [3] * 4
    assert list(grade(f"class/cell/{FIVE}").statuses()) == NEW


def test_a_copys_record_keeps_an_exercise_whose_notebook_was_replaced(grade, kmr):
    kmr("export", "copy", "--lessons", "5")
    write_notebook(Path("copy", FIVE), unsolved("5.1"))
    assert list(grade("copy", "--lessons", "5").statuses()) == NEW
    Path("copy", RECORD).write_text("[" * 100_000)
    assert list(grade("copy", "--lessons", "5").statuses()) == OLD


def test_a_mixed_class_is_named_and_gets_a_gradebook_only_on_one_edition(grade, kmr):
    Path("class").mkdir()
    for name in ("ann", "bob", "cy"):
        old_copy(f"class/{name}")
    Path("names.txt").write_text("ann\nbob\ncy\nabsent\n")
    call = ["--class", "class", "--lessons", "5", "--roster", "names.txt"]

    def maxima(*more):
        return [one["max_points"] for one in grade(*call, *more).report["submissions"]]

    assert maxima("--gradebook", "marks.csv") == [2] * 4
    kmr("update", "class/bob")
    assert maxima("--csv", "all.csv") == [2, 3, 2, 2]
    rows = csv.DictReader(Path("all.csv").read_text().splitlines())
    assert [row["exercise 5.3"] for row in rows] == ["", "not_attempted", "", ""]
    refused = kmr("grade", *call, "--gradebook", "marks.csv")
    assert (refused.code, "3 for bob" in refused.err) == (2, True)
    assert maxima("--gradebook", "marks.csv", "--edition", "1") == [2] * 4


def test_a_lesson_that_is_reset_gains_its_exercise_and_the_others_do_not(grade, kmr):
    old_copy("copy")
    assert "`kmr update` adds the exercises that your copy lacks: 2." in kmr("progress", "copy").out
    kmr("reset", "5", "copy")
    assert list(grade("copy", "--lessons", "5,14").statuses()) == [*NEW, "14.1", "14.2"]


@each_release
def test_update_keeps_the_answers_and_brings_the_rest(kmr, release):
    copy = old_copy("copy", release)
    mine = solved("5.1") + "\n// mine"
    edit(copy / FIVE, "%%exercise 5.1", mine)
    assert "commands.ipynb: updated, with your answers to 5.1\n" in kmr("update", "copy").out
    answers = [source for source in sources(copy / FIVE) if source.startswith("%%exercise")]
    assert answers == [mine, unsolved("5.2").strip(), unsolved("5.3").strip()]
    assert (copy / catalogue.problem_pages()[1].path).is_file()
    assert "already" in kmr("update", "copy").out
