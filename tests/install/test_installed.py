"""What a learner and a teacher do, far from the checkout."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from komorebi.course._checking.catalogue import lessons
from support.browser import Lab
from support.course import running_lab

pytestmark = pytest.mark.install

SURROUNDINGS = """
import os, shutil, komorebi, komorebi_widgets
assert not os.access(os.path.expanduser("~"), os.W_OK)
assert not any(map(shutil.which, ["cc", "c++", "gcc", "g++", "clang", "as", "ld", "cmake"]))
print(komorebi.__file__)
"""


def test_the_package_is_the_installed_one_and_is_ready(user):
    assert Path(user.run("python", "-c", SURROUNDINGS)).is_relative_to(user.environment)
    assert "\nReady" in user.run("kmr", "doctor")


def test_a_program_runs_as_a_script(user):
    unpack = """
from pathlib import Path
from komorebi.course import whole_program
for name, text in whole_program(20).files.items():
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
"""
    user.run("python", "-c", unpack)
    assert user.run("python", "main.py") == (user.work / "output.txt").read_text() != ""


def test_an_export_is_graded_with_kernels_python_a_thread_and_ctas(user):
    user.run("kmr", "export", "solved ü", "--solved")
    assert len(list(user.work.glob("solved ü/*/*.ipynb"))) == len(lessons())
    user.run("kmr", "grade", "solved ü", "--lessons", "15,20,30,35", "--json", "marks.json")
    [graded] = json.loads((user.work / "marks.json").read_text())["submissions"]
    assert graded["points"] == graded["max_points"] >= 8

    user.run("kmr", "export", "handout", "--lessons", "20")
    assert "endless-loop" in (user.work / "handout/_book/reference/rules.md").read_text()
    command = user.command("kmr", "grade", "handout", "--lessons", "20")
    assert subprocess.run(command, capture_output=True, **user.options).returncode == 1
    source = {"wheel": r"file:\S+\.whl", "sdist": r"file:\S+\.tar\.gz", "git": r"git\+\S+@\w{40}"}
    workflow = (user.work / "handout/.github/workflows/grade.yml").read_text()
    assert re.search(f'EXPORTED_FROM: "{source[user.way]}"', workflow)


def test_a_lesson_runs_in_kmr_lab(user, page):
    command = user.command("kmr", "lab", "--lesson", "16", "--LabApp.expose_app_in_browser=True")
    with running_lab(command, **user.options) as server:
        lab = Lab(server, page)
        page.goto(server.address)
        lab._wait_until_idle()
        lab.run_all()
        lab.command("docmanager:save")
        assert page.evaluate("jupyterapp.listPlugins().some(id => id.includes('komorebi'))")
    notebook = user.work / "my-lessons/16_reading_from_dram/reading_from_dram.ipynb"
    cells = [c for c in json.loads(notebook.read_text())["cells"] if c["cell_type"] == "code"]
    assert all(cell["execution_count"] for cell in cells)
    outputs = [output for cell in cells for output in cell["outputs"]]
    assert [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"] == []
    assert {"image/png", "text/html"} <= {kind for o in outputs for kind in o.get("data", ())}
    assert re.findall(r".*(?:Traceback|Read-only file|Permission denied).*", server.printed) == []
