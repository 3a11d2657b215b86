"""`kmr export`, `update`, `reset` and `progress`."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
import yaml

from komorebi.course._checking import catalogue
from komorebi.course._copies import copy, workflow
from support.course import KMR, SIXTEEN, edit, mistaken, release_again, solved, sources, unsolved

TWENTY = Path("copy/20_computing_on_a_tile/computing_on_a_tile.ipynb")
WORKFLOW = Path("copy/.github/workflows/grade.yml")


def snapshot():
    return {path: path.read_bytes() for path in Path("copy").rglob("*") if path.is_file()}


def backups():
    return sorted(path.read_bytes() for path in Path("copy/_backups").rglob("*.*"))


def without_anchors(texts):
    """JupyterLab names a heading in its own way, which test_links.py checks."""
    return [re.sub(r"(\]\([\w./-]*)#[^)]+\)", r"\1)", text) for text in texts]


def test_export_writes_one_clean_notebook_for_each_lesson(kmr):
    assert kmr("export", "copy").code == 0
    for lesson in catalogue.lessons().values():
        [notebook] = Path("copy", lesson.folder.name).glob("*.ipynb")
        shipped = [one.replace("](../../book/", "](../_book/") for one in sources(lesson.notebook)]
        assert without_anchors(sources(notebook)) == without_anchors(shipped)
        assert not any(cell.get("outputs") for cell in nbformat.read(notebook, 4).cells)
    assert (SIXTEEN.parent / "journey.svg").is_file()
    record = json.loads(Path("copy/.komorebi-course.json").read_text())
    assert (record["format"], record["course_version"]) == (1, catalogue.course_version())


def test_only_a_solved_copy_holds_a_solution(kmr):
    kmr("export", "copy", "--no-solutions")
    assert not any(b"(width + 31) / 32" in data for data in snapshot().values())
    assert kmr("export", "copy", "--solved").code == 2
    shutil.rmtree("copy")
    kmr("export", "copy", "--solved")
    assert solved("16.1").strip() in sources(SIXTEEN)
    assert kmr("export", "copy", "--no-solutions").code == 2


def test_exporting_again_overwrites_nothing_and_doubles_no_renamed_lesson(kmr):
    kmr("export", "copy")
    edit(SIXTEEN, "%%exercise 16.1", mistaken("16.1"))
    TWENTY.rename(TWENTY.with_name("mine.ipynb"))
    WORKFLOW.write_text("mine")
    before = snapshot()
    assert kmr("export", "copy", "--solved").code == 0
    assert snapshot() == before


@pytest.mark.parametrize("command", ["export", "update", "lab"])
def test_a_file_is_no_folder(kmr, command):
    Path("file").write_text("mine")
    assert kmr(command, "file").code == 2
    assert Path("file").read_text() == "mine"


def test_update_carries_answers_over_and_backs_up_the_edited_notebook(kmr, course):
    kmr("export", "copy")
    instructors = "%%exercise 16.50\nint mine;"
    edit(SIXTEEN, "%%exercise 16.1", mistaken("16.1"))
    edit(SIXTEEN, "whole_program", instructors)
    edit(SIXTEEN, "## What comes next", "My notes")
    edit(TWENTY, "## Exercises", "More notes")
    mine, untouched = SIXTEEN.read_bytes(), TWENTY.read_bytes()
    release_again(course)

    outcome = kmr("update", "copy")
    assert "reading_from_dram.ipynb: updated, with your answers to 16.50, 16.1\n" in outcome.out
    wanted = {"# 16. A newer title", mistaken("16.1"), unsolved("16.2"), instructors}
    assert wanted <= set(sources(SIXTEEN))
    assert backups() == [mine]
    assert TWENTY.read_bytes() == untouched

    before = snapshot()
    assert "already" in kmr("update", "copy").out
    assert snapshot() == before


def test_update_adds_new_lessons_and_backs_up_nothing_unedited(kmr, course):
    later = course / TWENTY.parent.name
    later.rename("unreleased")
    kmr("export", "copy")
    Path("unreleased").rename(later)
    catalogue.exercises.cache_clear()
    release_again(course)
    assert "computing_on_a_tile.ipynb: new" in kmr("update", "copy").out
    assert "# 16. A newer title" in sources(SIXTEEN)
    assert "20" in WORKFLOW.read_text().partition("--lessons")[2]
    assert backups() == []


def test_update_keeps_a_damaged_notebook(kmr, course):
    kmr("export", "copy")
    SIXTEEN.write_bytes(b'{"cells": [{"sou')
    release_again(course)
    assert "could not be read" in kmr("update", "copy").out
    assert backups() == [b'{"cells": [{"sou']


def test_update_never_goes_back_to_an_older_course(kmr, monkeypatch):
    kmr("export", "copy")
    monkeypatch.setattr(copy, "course_version", lambda: "0.0.1")
    assert "older" in kmr("update", "copy").err


def test_reset_restores_one_lesson_and_keeps_every_backup(kmr, monkeypatch, tmp_path):
    kmr("export", "copy")
    fresh, versions = SIXTEEN.read_bytes(), []
    edit(TWENTY, "%%exercise 20.1", solved("20.1"))
    for answer in (solved("16.1"), mistaken("16.1")):
        edit(SIXTEEN, "%%exercise 16.1", answer)
        versions.append(SIXTEEN.read_bytes())
        monkeypatch.chdir(SIXTEEN.parent)
        assert kmr("reset", "16").code == 0
        monkeypatch.chdir(tmp_path)
        assert SIXTEEN.read_bytes() == fresh
    assert backups() == sorted(versions)
    assert solved("20.1") in sources(TWENTY)
    assert kmr("reset", "99", "copy").code == 2


def test_progress_marks_each_exercise_of_the_assigned_lessons(kmr):
    kmr("export", "copy", "--lessons", "16")
    assert not TWENTY.exists()
    edit(SIXTEEN, "%%exercise 16.1", solved("16.1"))
    edit(SIXTEEN, "%%exercise 16.2", mistaken("16.2"))
    outcome = kmr("progress", "copy")
    assert outcome.code == 0
    assert "✓ 16.1  ✗ 16.2  ○ 16.3" in outcome.out
    assert "1 of 3 exercises passed. Next: 16.2" in outcome.out


def test_the_workflow_keeps_the_built_course_even_if_an_exercise_fails(kmr, monkeypatch):
    def steps(source):
        monkeypatch.setattr(workflow, "course_source", lambda: source)
        return yaml.safe_load(workflow.workflow(["16"]))["jobs"]["grade"]["steps"][2:]

    restore, install, save, grade = steps("git+https://example.org/course@1")
    assert install["if"] == save["if"] == f"steps.{restore['id']}.outputs.cache-hit != 'true'"
    assert restore["with"]["path"] == save["with"]["path"]
    assert f"venv {restore['with']['path']}\n" in install["run"]
    assert "if" not in grade
    assert restore["with"]["key"] != steps("git+https://example.org/course@2")[0]["with"]["key"]


def test_the_workflow_pins_the_course_and_grades_the_assigned_lessons(kmr):
    kmr("export", "copy", "--lessons", "20", "--solved")
    steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["grade"]["steps"]
    install, grade = (step["run"] for step in steps if "run" in step)
    assert f"komorebi-course=={catalogue.course_version()}" in install
    path = f"{KMR.parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(grade, shell=True, cwd="copy", env=os.environ | {"PATH": path}, check=True)


@pytest.mark.parametrize("remote", ["https://me:token@example.org/a/b", "git@example.org:a/b"])
def test_the_workflow_names_the_commit_and_no_password(kmr, monkeypatch, tmp_path, remote):
    def git(*words):
        return subprocess.check_output(["git", "-C", tmp_path, *words], text=True).strip()

    git("init", "--quiet")
    git("remote", "add", "origin", remote)
    git("-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "--allow-empty", "-m", "a")
    monkeypatch.setattr(workflow, "checkout", lambda: tmp_path)
    kmr("export", "copy")
    assert f'"git+https://example.org/a/b@{git("rev-parse", "HEAD")}"' in WORKFLOW.read_text()
