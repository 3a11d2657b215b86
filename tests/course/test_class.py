"""`kmr grade --class`, with a roster, an instructor's exercises and a cluster."""

import shutil
import unicodedata
from pathlib import Path

import pytest

from support.course import mistaken, run_python, solved, unsolved, write_notebook

# Its check leaves a mark for each trial, and its function can end the checking process.
PRIVATE = """
import os
from pathlib import Path
from komorebi.course.authoring import Exercise, WrongResult

HERE = Path(__file__).parent

def check(trial):
    with (HERE / "trials").open("a") as trials:
        trials.write("x")
    number = int(trial.rng.integers(1000))
    [got] = trial.call_each("double", [[number]])
    if got == "crash":
        os._exit(1)
    if got == "raise":
        raise KeyError("a slip in the check")
    if got != 2 * number:
        raise WrongResult(f"double({number}) gave {got!r}")

EXERCISES = [
    Exercise(id="90.1", title="Double", file_name="answer.py", points=2.5, check=check,
             starter=HERE / "starter.py", solution=HERE / "starter.py"),
]
"""
OWN = ["--exercises", "private", "--lessons", "90", "--no-sandbox"]


@pytest.fixture
def private(kmr):
    folder = Path("private")
    folder.mkdir()
    (folder / "checks.py").write_text(PRIVATE)
    (folder / "starter.py").write_text("def double(n): ...\n")
    return folder


def hand_in(**answers):
    for name, result in answers.items():
        answer = f"%%exercise 90.1\ndef double(n): return {result}"
        write_notebook(Path("class", name, "work.ipynb"), answer)


def test_folders_archives_and_a_corrupt_file(grade):
    write_notebook(Path("class/ann/a.ipynb"), *map(solved, ["16.1", "16.2", "16.3"]))
    write_notebook(Path("work/deep/b.ipynb"), mistaken("16.1"), solved("16.2"))
    write_notebook(Path("work/.ipynb_checkpoints/z.ipynb"), solved("16.3"))
    shutil.make_archive("class/bob b.", "zip", ".", "work")
    shutil.make_archive("class/eve/upload", "zip", "work")
    Path("class/cy.zip").write_bytes(Path("class/bob b..zip").read_bytes()[:300])
    Path("class/dee.rar").write_bytes(b"Rar!")
    Path("class/.DS_Store").touch()
    outcome = grade("--class", "class", "--lessons", "16")
    assert outcome.code == 1
    names = [one["name"] for one in outcome.report["submissions"]]
    assert {name: list(outcome.statuses(name).values()) for name in names} == {
        "ann": ["passed"] * 3,
        "bob b.": ["failed", "passed", "not_attempted"],
        "cy": ["error"] * 3,
        "dee": ["error"] * 3,
        "eve": ["failed", "passed", "not_attempted"],
    }
    assert "cy.zip is damaged" in outcome.out
    assert "1 of 5 learners passed" in outcome.out


def test_two_things_under_one_name_are_both_reported(grade):
    write_notebook(Path("class/ann/a.ipynb"), unsolved("16.1"))
    shutil.make_archive("class/ann", "zip", "class/ann")
    submissions = grade("--class", "class").report["submissions"]
    assert [one["name"] for one in submissions] == ["ann", "ann.zip"]


@pytest.mark.parametrize(
    ("file", "text", "encoding"),
    [
        ("names.txt", "ZOË\r\n\r\n Doe, Jo \r\n", "utf-8-sig"),
        ("names.csv", 'id,Name\n1,Zoë\n2,"Doe, Jo"\n', "utf-16"),
        ("names.csv", "Autumn term\nname;id\nZoë;1\n;\nDoe, Jo;2\n", "cp1252"),
    ],
)
def test_the_roster_lists_who_handed_in_nothing(grade, file, text, encoding):
    zoe = unicodedata.normalize("NFD", "Zoë")
    for name in (zoe, "visitor"):
        write_notebook(Path("class", name, "a.ipynb"), unsolved("16.1"))
    Path(file).write_bytes(text.encode(encoding))
    outcome = grade("--class", "class", "--roster", file)
    notes = {one["name"]: one["notes"] for one in outcome.report["submissions"]}
    assert notes == {zoe: [], "visitor": ["Not on the roster."], "Doe, Jo": ["Handed in nothing."]}


def test_private_exercises_carry_points_and_equal_answers_are_checked_once(grade, private):
    hand_in(ann="2 * n", bob="2 * n", cy="2 * n")
    outcome = grade("--class", "class", *OWN)
    assert outcome.code == 0
    assert [one["points"] for one in outcome.report["submissions"]] == [2.5] * 3
    assert (private / "trials").read_text() == "xxx"


def test_a_broken_check_or_a_dead_worker_costs_one_answer(grade, private):
    hand_in(ann="2 * n", bob="'crash'", cy="n + n", dee="'raise'", eve="n")
    outcome = grade("--class", "class", *OWN)
    statuses = [outcome.statuses(name)["90.1"] for name in ("ann", "bob", "cy", "dee", "eve")]
    assert statuses == ["passed", "error", "passed", "error", "failed"]
    assert "a slip in the check" in outcome.out


def test_without_bubblewrap_a_class_runs_python_only_when_told_to(grade, private, monkeypatch):
    hand_in(ann="2 * n")
    broken = Path("bwrap").resolve()
    broken.write_text(
        "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n"
    )
    broken.chmod(0o755)
    monkeypatch.setenv("PATH", str(broken.parent), prepend=":")
    refused = grade("--class", "class", *OWN[:-1]).exercises()["90.1"]
    assert refused["status"] == "error"
    assert "--no-sandbox" in refused["message"]
    reason = "is installed, but fails (bwrap: setting up uid map: Permission denied)"
    assert reason in refused["message"]
    assert reason in run_python("-m", "komorebi.course", "doctor")
    assert not (private / "trials").exists()
    assert grade("--class", "class", *OWN).code == 0


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"90.1"', '"homework"', "id is text such as"),
        ('solution=HERE / "starter', 'solution=HERE / "gone', "gone.py does not exist"),
        ("EXERCISES", "EXERCISE", "must set EXERCISES"),
        ("def check(trial):", "def check(trial)", "SyntaxError"),
    ],
)
def test_a_bad_declaration_is_a_wrong_call(kmr, private, old, new, says):
    (private / "checks.py").write_text(PRIVATE.replace(old, new))
    outcome = kmr("grade", ".", *OWN)
    assert outcome.code == 2
    assert says in outcome.err


def test_a_dask_cluster_gives_the_same_report(grade, private):
    from distributed import LocalCluster

    hand_in(ann="2 * n", bob="n")
    write_notebook(Path("class/ann/kernels.ipynb"), solved("16.1"), mistaken("16.2"))
    call = ["--class", "class", "--exercises", "private", "--no-sandbox"]
    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        remote = grade(*call, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks == 4
    assert remote.report == grade(*call).report
    assert remote.statuses("ann")["16.1"] == "passed"


def test_the_teaching_guides_exercise_works(grade, private):
    guide = (Path(__file__).parents[2] / "book/teaching.md").read_text()
    (private / "checks.py").write_text(guide.partition("```python")[2].partition("```")[0])
    writer = """#include "komorebi/device/km_worker.hpp"
        void kernel_main() {
            km::Writer writer;
            writer.run([&](const km_command_t& c) { writer.result(RESULT); return true; });
        }"""
    (private / "starter.cpp").write_text(writer.replace("RESULT", "0"))
    (private / "solution.cpp").write_text(writer.replace("RESULT", "c.a0 + c.a1"))
    for name, result in [("ann", "c.a1 + c.a0"), ("bob", "c.a0 - c.a1"), ("cy", "0")]:
        answer = f"%%exercise 90.1 writer.cpp\n{writer.replace('RESULT', result)}"
        write_notebook(Path("class", f"{name}.ipynb"), answer)
    outcome = grade("--class", "class", *OWN)
    statuses = [outcome.statuses(name)["90.1"] for name in ("ann", "bob", "cy")]
    assert statuses == ["passed", "failed", "not_attempted"]
