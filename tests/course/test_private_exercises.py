"""An instructor's own exercises: proving them, handing them out, and grading them on Gradescope."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from komorebi.course._checking import catalogue
from komorebi.course._checking.catalogue import exercises, lessons
from komorebi.course._copies.handout import notebook_for
from support.course import KMR, SIXTEEN, edit, release_again, sources, write_notebook

CHECKS = """
from pathlib import Path
from komorebi.course.authoring import Exercise, WrongAnswer, WrongResult

HERE = Path(__file__).parent

def check(trial):
    number = int(trial.rng.integers(3, 1000))
    if trial.call_each("double", [[number]]) != [2 * number]:
        raise WrongResult("That is not twice as much.")

EXERCISES = [
    Exercise(
        id=id, title="Double <b>it</b>", task="Return *twice* the number.", file_name="double.py",
        starter=HERE / "starter.py", solution=HERE / "solution.py", check=check,
        given=[HERE / "notes.h"], hints=["Try `a<b` or <i>."],
        wrong_answers=[WrongAnswer("squares", {"secret + ": "secret * "}, says="not twice")],
    )
    for id in ("16.2", "16.50", "90.1")
]
"""
STARTER = "def double(n): ..."
SOLUTION = "def double(secret): return secret + secret"
NINETY = Path("copy/90_exercises/exercises.ipynb")


@pytest.fixture(autouse=True)
def private(kmr):
    (folder := Path("private")).mkdir()
    files = {"checks.py": CHECKS, "starter.py": STARTER, "solution.py": SOLUTION}
    for name, text in (files | {"notes.h": "// ```\n"}).items():
        (folder / name).write_text(text)
    return folder


def cell(id, source=STARTER):
    return f"%%exercise {id} double.py --private\n{source}"


def export(kmr, *options):
    outcome = kmr("export", "copy", "--exercises", "private", *options)
    assert outcome.code == 0, outcome.err
    return outcome


def answer_lines(path):
    return [source.split("\n")[0] for source in sources(path) if source.startswith("%%exercise")]


def test_prove_tries_the_solution_the_starter_and_the_wrong_answers(kmr):
    outcome = kmr("prove", "private", "--lessons", "90")
    assert outcome.code == 0, outcome.out
    assert outcome.out.endswith("3 of 3 answers got the verdict that they should\n")


def test_prove_names_each_flaw(kmr, private):
    (private / "starter.py").write_text("def double(n): return 2 * n")
    (private / "solution.py").write_text("def double(secret): return secret + 1 / 0")
    outcome = kmr("prove", "private", "--lessons", "90.1")
    assert outcome.code == 1
    for flaw in ("should have passed", "should have failed", "not with 'not twice'", "ZeroDiv"):
        assert flaw in outcome.out
    (private / "solution.py").write_text("def double(n): return 2 * n")
    assert "the solution has no 'secret + '" in kmr("prove", "private").err


def test_a_copy_has_their_starters_and_nothing_else_of_them(kmr):
    export(kmr, "--lessons", "16,90", "--solved")
    assert answer_lines(SIXTEEN) == [
        "%%exercise 16.1 reader.cpp",
        "%%exercise 16.2 double.py --private",
        "%%exercise 16.3 reader.cpp",
        "%%exercise 16.50 double.py --private",
    ]
    *_, load, task, starter = sources(NINETY)
    assert (load, starter) == ("%load_ext komorebi.course", cell("90.1"))
    for text in ("Return *twice*", "Try `a<b` or &#60;i", "````cpp\n// ```\n````"):
        assert text in task
    assert "<b>" not in task
    everything = b"".join(path.read_bytes() for path in Path("copy").rglob("*") if path.is_file())
    assert b"secret" not in everything
    assert b"not twice" not in everything
    assert "--lessons 16.1,16.3\n" in Path("copy/.github/workflows/grade.yml").read_text()


def test_update_and_reset_keep_them_without_the_instructors_folder(kmr, course, private):
    export(kmr, "--lessons", "16,90", "--no-solutions")
    fresh = {path: path.read_bytes() for path in (SIXTEEN, NINETY)}
    shutil.rmtree(private)
    assert "already" in kmr("update", "copy").out
    for id, path in (("16.2", SIXTEEN), ("90.1", NINETY)):
        edit(path, f"%%exercise {id}", cell(id, "mine"))
    assert kmr("reset", "16,90", "copy").code == 0
    assert {path: path.read_bytes() for path in fresh} == fresh

    lines = answer_lines(SIXTEEN)
    edit(SIXTEEN, "%%exercise 16.2", cell("16.2", "mine"))
    release_again(course)
    assert "with your answers to 16.2\n" in kmr("update", "copy").out
    assert answer_lines(SIXTEEN) == lines
    assert {cell("16.2", "mine"), cell("16.50"), "# 16. A newer title"} <= set(sources(SIXTEEN))


def test_they_can_be_added_to_a_copy_and_changed(kmr, private):
    kmr("export", "copy", "--lessons", "16")
    assert "`kmr update copy`" in export(kmr).out
    assert cell("90.1") in sources(NINETY)
    (private / "starter.py").write_text("newer")
    export(kmr)
    kmr("update", "copy")
    assert cell("16.2", "newer") in sources(SIXTEEN)
    assert cell("90.1", "newer") in sources(NINETY)
    assert not Path("copy/_backups").exists()


def test_they_are_graded_only_by_the_instructors_checks(kmr, grade):
    export(kmr, "--lessons", "16")
    edit(SIXTEEN, "%%exercise 16.2", cell("16.2", SOLUTION))
    assert grade("copy", "--lessons", "16.2", "--exercises", "private").code == 0
    [without] = grade("copy", "--lessons", "16.2").exercises().values()
    assert (without["status"], "--exercises" in without["message"]) == ("error", True)
    assert "0 of 2 exercises passed" in kmr("progress", "copy").out


def test_what_would_hand_out_a_solution_is_refused(kmr, private):
    assert "move it outside" in kmr("export", ".", "--exercises", "private").err
    (private / "notes.h").write_text(f"{SOLUTION}  # a comment")
    assert "list it in `hidden`" in kmr("export", "copy", "--exercises", "private").err
    assert not Path("copy").exists()


def test_the_autograder_grades_a_submission(kmr, private):
    """`make test-install` runs its setup.sh, which needs a package index."""
    Path("course.whl").write_text("stands in")
    (private / ".git").mkdir()
    (private / ".git/config").write_text("a password")
    options = "--lessons", "16.1,90", "--seed", "7", "--course", "course.whl"
    assert kmr("export", "a.zip", "--gradescope", "--exercises", "private", *options).code == 0
    with zipfile.ZipFile("a.zip") as bundle:
        assert {name for name in bundle.namelist() if "/" not in name or "git" in name} == {
            "setup.sh",
            "run_autograder",
            "course.whl",
        }
        bundle.extractall("autograder/source")
    shutil.rmtree(private)
    Path("autograder/course").symlink_to(KMR.parents[1])
    write_notebook(Path("autograder/submission/work.ipynb"), cell("90.1", SOLUTION))
    subprocess.run(["bash", "source/run_autograder"], cwd="autograder", check=True)
    results = json.loads(Path("autograder/results/results.json").read_text())
    assert [test["score"] for test in results["tests"]] == [0, 1]
    assert results["extra_data"]["seed"] == 7

    os.truncate("autograder/source/exercises/checks.py", 10)
    assert subprocess.run(["bash", "source/run_autograder"], cwd="autograder").returncode == 1


def test_an_autograder_carries_the_checkout_and_says_what_it_cannot_carry(kmr, private):
    if (catalogue.checkout() / ".git").exists():
        assert kmr("export", "a.zip", "--gradescope").code == 0
        assert "course.tar.gz" in zipfile.ZipFile("a.zip").namelist()
    assert "name a file such as" in kmr("export", "folder", "--gradescope").err
    assert "give --course" in kmr("export", "b.zip", "--gradescope", "--course", "gone.whl").err
    shutil.move(private / "notes.h", ".")
    (private / "checks.py").write_text(CHECKS.replace('"notes.h"', '"../notes.h"'))
    assert "move it into" in kmr("export", "b.zip", "--gradescope", "--exercises", "private").err


def test_a_replaced_exercise_takes_its_task_with_it():
    for id, exercise in exercises().items():
        lesson = lessons()[exercise.lesson]
        before = json.dumps(notebook_for(lesson, {}))
        after = json.dumps(notebook_for(lesson, {id: ["Mine", f"%%exercise {id} --private"]}))
        assert (f"### {id} " in before, f"### {id} " in after) == (True, False)
        assert after.count("## ") == before.count("## ") - 1
