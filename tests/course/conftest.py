import json
import shutil
from dataclasses import dataclass

import pytest
from IPython.core.interactiveshell import InteractiveShell

import komorebi.course
from komorebi.course._checking import catalogue
from komorebi.course._grading import jobs
from komorebi.course._kmr.cli import main
from support.downloads import OWN, write_exercises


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
    monkeypatch.delenv("JUPYTERHUB_SERVICE_PREFIX", raising=False)

    def call(*arguments):
        try:
            code = main(list(map(str, arguments)))
        except SystemExit as exit:
            code = exit.code
        return Outcome(code, *capsys.readouterr())

    return call


def forget_exercises():
    catalogue.exercises.cache_clear()
    catalogue.problems.cache_clear()
    catalogue.find_exercise.cache_clear()


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The installed course's lessons, in a folder that the test may change."""
    folder = shutil.copytree(catalogue.lessons_folder(), tmp_path / "installed")
    monkeypatch.setattr(catalogue, "lessons_folder", lambda: folder)
    forget_exercises()
    yield folder
    forget_exercises()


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


@pytest.fixture
def grade_class(grade, monkeypatch):
    """Grades a class on two exercises whose checks run no answer, and so need no workers."""

    def here(all_jobs, settings, workers):
        return ((job, jobs._run(job, settings)) for job in all_jobs)

    def call(download, *arguments):
        outcome = grade("--class", download, *OWN, *arguments)
        outcome.learners = {one["name"]: one for one in outcome.report["submissions"]}
        assert len(outcome.learners) == len(outcome.report["submissions"])
        outcome.points = {name: one["points"] for name, one in outcome.learners.items()}
        outcome.notes = {name: " ".join(one["notes"]) for name, one in outcome.learners.items()}
        return outcome

    monkeypatch.setattr(jobs, "_in_processes", here)
    write_exercises()
    return call


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    shell = InteractiveShell.instance()
    shell.run_cell("%load_ext komorebi.course").raise_error()
    yield shell
    InteractiveShell.clear_instance()
    for file in komorebi.course.cells.iterdir():
        file.unlink()
