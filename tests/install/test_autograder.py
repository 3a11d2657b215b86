"""The two scripts of a Gradescope autograder, run as Gradescope runs them."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.course import KMR, mistaken, solved, write_notebook

pytestmark = pytest.mark.install


def test_it_sets_itself_up_and_grades(packages, tmp_path):
    wheel = packages.wheel("{}.{}".format(*sys.version_info))
    export = [KMR, "export", "a.zip", "--gradescope", "--lessons", "14.2,16", "--course", wheel]
    subprocess.run(export, cwd=tmp_path, check=True)
    root = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "a.zip") as bundle:
        bundle.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    write_notebook(root / "submission/a.ipynb", solved("14.2"), solved("16.1"), mistaken("16.2"))

    # The test must not install anything on this machine.
    (programs := tmp_path / "programs").mkdir()
    (programs / "apt-get").symlink_to(shutil.which("true"))
    path = os.pathsep.join([str(programs), str(Path(sys.executable).parent), os.environ["PATH"]])
    for script in ("source/setup.sh", "run_autograder"):
        subprocess.run(
            ["bash", root / script], cwd=root, env=os.environ | {"PATH": path}, check=True
        )
    results = json.loads((root / "results/results.json").read_text())
    assert [test["score"] for test in results["tests"]] == [1, 1, 0, 0]
