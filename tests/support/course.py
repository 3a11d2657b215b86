"""Helpers for testing `kmr` and the course's cells."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import nbformat
import pytest

from komorebi.course._catalogue import exercises
from komorebi.course._cli import main

KMR = Path(sys.executable).with_name("kmr")


def cell(exercise_id, source):
    return f"%%exercise {exercise_id} {exercises()[exercise_id].file_name}\n{source}"


def solved(exercise_id):
    return cell(exercise_id, exercises()[exercise_id].solution.read_text())


def unsolved(exercise_id):
    return cell(exercise_id, exercises()[exercise_id].starter.read_text())


def mistaken(exercise_id):
    exercise = exercises()[exercise_id]
    return cell(exercise_id, exercise.wrong_answers[0].source(exercise.solution.read_text()))


def write_notebook(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbformat.write(notebook, path)
    return path


def sources(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


def edit(path, start, source):
    """Replace the cell that starts with `start`."""
    notebook = nbformat.read(path, 4)
    [chosen] = (cell for cell in notebook.cells if cell.source.startswith(start))
    chosen.source = source
    nbformat.write(notebook, path)


def run_python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@dataclass
class Outcome:
    code: int
    out: str
    err: str
    report: dict | None = None

    def exercises(self, learner=None):
        [one] = (s for s in self.report["submissions"] if learner in (None, s["name"]))
        return {exercise["id"]: exercise for exercise in one["exercises"]}

    def statuses(self, learner=None):
        return {id: exercise["status"] for id, exercise in self.exercises(learner).items()}


@pytest.fixture
def kmr(capsys, monkeypatch, tmp_path):
    """Calls `kmr` in an empty current folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)

    def call(*arguments):
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as exit:
            code = exit.code
        return Outcome(code, *capsys.readouterr())

    return call


@pytest.fixture
def grade(kmr, tmp_path_factory):
    """Calls `kmr grade`, and reads its JSON report."""

    def call(*arguments):
        report = tmp_path_factory.mktemp("report") / "grades.json"
        outcome = kmr("grade", *arguments, "--json", report)
        assert outcome.code in (0, 1), outcome.err
        outcome.report = json.loads(report.read_text())
        return outcome

    return call
