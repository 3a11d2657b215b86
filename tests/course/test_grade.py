"""`kmr grade` on one learner's work, as people really save it."""

import json
import subprocess
import zipfile
from pathlib import Path

import pytest

from support.course import KMR, mistaken, solved, unsolved, write_notebook


def test_statuses_points_and_exit_codes(grade):
    write_notebook(Path("ann/a.ipynb"), solved("16.1"), mistaken("16.2"), unsolved("16.3"))
    outcome = grade("ann", "--lessons", "16")
    assert outcome.code == 1
    assert outcome.statuses("ann") == {"16.1": "passed", "16.2": "failed", "16.3": "not_attempted"}
    assert outcome.report["format"] == 1
    assert outcome.report["course_version"]
    assert [e["points"] for e in outcome.exercises().values()] == [1, 0, 0]
    assert "cell 2 of a.ipynb" in outcome.out
    assert "1 of 3 exercises passed" in outcome.out


@pytest.mark.thorough
def test_the_installed_command_passes_a_solved_copy_and_not_a_fresh_one(kmr):
    kmr("export", "solved", "--solved")
    kmr("export", "fresh")
    for folder, code in [("solved", 0), ("fresh", 1)]:
        done = subprocess.run([KMR, "grade", folder], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (code, ""), done.stdout


def test_what_is_selected(grade, kmr):
    kmr("export", "copy")

    def lessons(*arguments):
        return {id.partition(".")[0] for id in grade(*arguments).statuses()}

    assert lessons("copy") >= {"16", "20"}
    assert lessons("copy", "--lessons", "16") == {"16"}
    assert lessons("copy", "--lessons", "20-20, 16") == {"16", "20"}
    assert lessons("copy/20_computing_on_a_tile") == {"20"}
    assert lessons(write_notebook(Path("renamed.ipynb"), unsolved("16.2"))) == {"16"}
    assert list(grade("copy", "--lessons", "16.2").statuses()) == ["16.2"]
    assert list(grade("copy", "--lessons", "20.1, 16.3,16").statuses()) == [
        "16.1",
        "16.2",
        "16.3",
        "20.1",
    ]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ([], "required"),
        (["nowhere"], "does not exist"),
        (["a.ipynb", "--lessons", "99"], "selects no lesson"),
        (["a.ipynb", "--lessons", "sixteen"], "write 16"),
        (["a.ipynb", "--lessons", ""], "write 16"),
        (["a.ipynb", "--lessons", "16.10"], "lesson 16 has 16.1, 16.2"),
        (["--class", ".", "--gradebook", "marks.csv"], "goes with --roster"),
        (["--class", ".", "--feedback", "pages"], "put it outside"),
        (["a.ipynb", "--feedback", "a.ipynb"], "a.ipynb"),
        (["a.ipynb", "--json", "a.ipynb"], "would overwrite"),
        (["a.ipynb", "--json", "r", "--csv", "r"], "would overwrite"),
        (["a.ipynb", "--json", "a.ipynb/r.json"], "a.ipynb"),
        (["a.ipynb", "--class", "."], "not allowed"),
        (["a.ipynb", "--roster", "names.txt"], "--class"),
        (["a.ipynb", "--exercises", "nowhere"], "holds no checks.py"),
        (["--class", "a.ipynb"], "needs a folder"),
        (["--class", ".", "--gradescope", "r.json"], "one learner"),
        (["--class", ".", "--roster", "nowhere.txt"], "nowhere.txt"),
    ],
)
def test_a_wrong_call_exits_2_and_says_why(kmr, arguments, says):
    before = write_notebook(Path("a.ipynb"), solved("16.1")).read_bytes()
    outcome = kmr("grade", *arguments)
    assert outcome.code == 2
    assert says in outcome.err
    assert Path("a.ipynb").read_bytes() == before


def as_saved(source, encoding="utf-8"):
    return json.dumps({"cells": [{"cell_type": "code", "source": source}]}).encode(encoding)


SAVES = {
    "no metadata": as_saved(solved("16.1")),
    "BOM": as_saved(solved("16.1"), "utf-8-sig"),
    "UTF-16": as_saved(solved("16.1"), "utf-16"),
    "CRLF": as_saved(solved("16.1").replace("\n", "\r\n").splitlines(keepends=True)),
    "blank lines above": as_saved("\n \n" + solved("16.1")),
    "no label": as_saved(solved("16.1").replace(" reader.cpp", "", 1)),
}


@pytest.mark.parametrize("data", SAVES.values(), ids=list(SAVES))
def test_how_it_was_saved_changes_nothing(grade, data):
    Path("a.ipynb").write_bytes(data)
    assert grade("a.ipynb").statuses()["16.1"] == "passed"


def test_the_last_attempted_cell_counts_and_no_other_cell_is_run(grade):
    scratch = ["open('ran', 'w')", "def broken(:", "%%kernel reader.cpp\n#error"]
    cells = [mistaken("16.1"), solved("16.1"), unsolved("16.1"), solved("16.2"), mistaken("16.2")]
    write_notebook(Path("ann/a.ipynb"), *scratch, *cells)
    for hidden in (".ipynb_checkpoints/z.ipynb", "_backups/1/z.ipynb", "__MACOSX/z.ipynb"):
        write_notebook(Path("ann", hidden), solved("16.2"), solved("16.3"))
    outcome = grade("ann", "--lessons", "16")
    assert outcome.statuses() == {"16.1": "passed", "16.2": "failed", "16.3": "not_attempted"}
    assert "16.2 has 2 answers" in outcome.out
    assert not list(Path().rglob("ran"))


def test_a_cell_that_was_meant_as_an_answer_gets_a_note(grade):
    cells = ["# mine\n" + solved("16.1"), "%%exercise 16.99\nint x;", "%%exercise\nint x;"]
    outcome = grade(write_notebook(Path("a.ipynb"), *cells))
    assert set(outcome.statuses().values()) == {"not_attempted"}
    for number in (1, 2, 3):
        assert f"Cell {number} of a.ipynb was not read" in outcome.out


DAMAGE = {
    "is empty": b"",
    "is cut short": as_saved(solved("16.1"))[:200],
    "merge conflict": b'{\n<<<<<<< HEAD\n"cells": []}',
    "web page": b"<!DOCTYPE html>",
    "no list of cells": b"[1, 2]",
    "too deep": b"[" * 200_000,
    "does not hold JSON": bytes(range(1, 256)),
}


@pytest.mark.parametrize(("says", "data"), DAMAGE.items(), ids=list(DAMAGE))
def test_a_damaged_notebook_is_named_and_the_others_count(grade, says, data):
    write_notebook(Path("ann/good.ipynb"), unsolved("16.1"))
    Path("ann/bad.ipynb").write_bytes(data)
    exercises = grade("ann").exercises()
    assert exercises["16.1"]["status"] == "not_attempted"
    assert exercises["20.1"]["status"] == "error"
    assert "bad.ipynb" in exercises["20.1"]["message"]
    assert says in exercises["20.1"]["message"]


def test_a_link_out_of_the_folder_is_not_followed(grade):
    other = write_notebook(Path("bob/a.ipynb").resolve(), solved("16.1"))
    Path("ann").mkdir()
    Path("ann/a.ipynb").symlink_to(other)
    assert "link to a file outside" in grade("ann").exercises()["16.1"]["message"]


@pytest.mark.parametrize(("files", "says"), [(1, "limit of 50 MiB"), (4, "limit of 200 MiB")])
def test_an_archive_that_expands_too_far_is_refused(grade, files, says):
    with zipfile.ZipFile("ann.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(files):
            archive.writestr(f"{number}.ipynb", b" " * (51 << 20))
    assert says in grade("ann.zip").exercises()["16.1"]["message"]
