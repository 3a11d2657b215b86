"""Helpers for testing `kmr` and the course's cells."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
import pytest

from komorebi.course._checking.answer_files import as_cell
from komorebi.course._checking.catalogue import exercises, lessons, problems
from komorebi.course._checking.exercise import solution_of, starter_of
from komorebi.course._checking.problem import MEDALS

KMR = Path(sys.executable).with_name("kmr")
SIXTEEN = Path("copy/16_reading_from_dram/reading_from_dram.ipynb")


def cell(exercise_id, source):
    return f"%%exercise {exercise_id} {exercises()[exercise_id].file_name}\n{source}"


def solved(exercise_id):
    return cell(exercise_id, solution_of(exercises()[exercise_id]))


def unsolved(exercise_id):
    return cell(exercise_id, starter_of(exercises()[exercise_id]))


def mistaken(exercise_id):
    exercise = exercises()[exercise_id]
    return cell(exercise_id, exercise.wrong_answers[0].source(solution_of(exercise)))


def scored(problem_id, medal):
    reference = problems()[problem_id].references[MEDALS.index(medal)]
    return f"%%exercise {problem_id} host.py\n{as_cell(reference.files, 'host.py')}"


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


def release_again(course):
    """A newer lesson 16: another title, and another starter for 16.2."""
    notebook = course / SIXTEEN.relative_to("copy")
    starter = exercises()["16.2"].starter
    starter.write_text(starter.read_text() + "int newer;\n")
    edit(notebook, "%%exercise 16.2", unsolved("16.2"))
    edit(notebook, "# 16.", "# 16. A newer title")


def run_python(*arguments, **options):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


# Slow tests of all 42 would take CI past its time, so by default they take a few from each part.
SAMPLE = {
    number: lesson
    for number, lesson in lessons().items()
    if number in (1, 12, 16, 20, 26, 30, 35, 42) or os.environ.get("KM_EVERY_LESSON")
}
sampled_lessons = pytest.mark.parametrize("lesson", SAMPLE.values(), ids=list(SAMPLE))


def case(id, lesson, *values):
    """Arguments of a slow test. Outside the sample of lessons, only a thorough run takes them."""
    return pytest.param(*values, id=str(id), marks=() if lesson in SAMPLE else pytest.mark.thorough)


sampled_exercises = pytest.mark.parametrize(
    "exercise", [case(id, e.lesson, e) for id, e in exercises().items()]
)


@contextmanager
def running_lab(command, **options):
    """Runs a `kmr lab` command on a free port, and yields what it printed about itself."""
    command = [*command, "--no-browser", "--port", "0"]
    with (
        tempfile.NamedTemporaryFile() as file,
        subprocess.Popen(command, stdout=file, stderr=file, **options) as process,
    ):
        log = Path(file.name).read_text
        try:
            deadline = time.monotonic() + 180
            while "Use Control-C" not in log():
                assert process.poll() is None, log()
                assert time.monotonic() < deadline, log()
                time.sleep(0.1)
            printed = re.search(r"(http://127\.0\.0\.\d:\d+/)[^\s?]*(?:\?token=(\S+))?", log())
            server = SimpleNamespace(address=printed[0], url=printed[1], token=printed[2])
            server.root = Path(re.search(r"Your lessons are in (.*)\. Ctrl-C", log())[1])
            # It prints its address before it has finished starting, and answers only after.
            direct = build_opener(ProxyHandler({}))
            direct.open(f"{server.url}api", timeout=180).close()
            yield server
            headers = {"Authorization": f"token {server.token}", "Cookie": "_xsrf=00"}
            stop = Request(f"{server.url}api/shutdown?_xsrf=00", headers=headers)
            direct.open(stop, data=b"").close()
            assert process.wait(60) == 0, log()
            server.printed = log()
        finally:
            process.terminate()
