"""Helpers for testing `kmr` and the course's cells."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from komorebi.course._catalogue import exercises, lessons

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


# Slow tests of all 42 would take CI past its time, so by default they take a few from each part.
_SAMPLE = {
    number: lesson
    for number, lesson in lessons().items()
    if number in (1, 12, 16, 20, 26, 30, 35, 42) or os.environ.get("KM_EVERY_LESSON")
}
sampled_lessons = pytest.mark.parametrize("lesson", _SAMPLE.values(), ids=list(_SAMPLE))
