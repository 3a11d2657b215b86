"""`kmr grade --seed`: other inputs, and reports that say which."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.course import solved, write_notebook

# The check tells what it drew, which a verdict otherwise does only for a wrong answer.
TELLING = """
from pathlib import Path
from komorebi.course.authoring import Exercise, WrongResult

def check(trial):
    raise WrongResult(str(trial.rng.integers(2**60)))

FILE = Path(__file__)
EXERCISES = [
    Exercise(id="90.1", title="", file_name="a.py", starter=FILE, solution=FILE, check=check)
]
"""


def test_each_seed_draws_its_own_inputs_every_time(grade):
    Path("own").mkdir()
    Path("own/checks.py").write_text(TELLING)
    work = write_notebook(Path("a.ipynb"), "%%exercise 90.1\nattempt = 1")
    drawn = [
        grade(work, "--exercises", "own", *seed).exercises()["90.1"]["message"]
        for seed in [[], ["--seed", 0], ["--seed", 1], ["--seed", 1]]
    ]
    assert len(set(drawn)) == 3
    assert drawn[2] == drawn[3]


def test_reports_record_the_seed_and_a_learner_is_not_shown_it(grade):
    work = write_notebook(Path("a.ipynb"), solved("9.1"), solved("9.2"), solved("9.3"))
    files = ["--csv", "r.csv", "--junit", "r.xml", "--gradescope", "r.json"]
    outcome = grade(work, "--seed", 90210, *files)
    assert (outcome.code, outcome.report["format"], outcome.report["seed"]) == (0, 1, 90210)
    [row] = csv.DictReader(Path("r.csv").read_text().splitlines())
    assert row["seed"] == "90210"
    assert ElementTree.parse("r.xml").find(".//property[@name='seed']").get("value") == "90210"
    results = json.loads(Path("r.json").read_text())
    assert results.pop("extra_data")["seed"] == 90210
    assert "90210" not in f"{results}{outcome.out}"
    assert grade(work).report["seed"] is None


@pytest.mark.parametrize("seed", ["-1", "1.5", "secret", "", str(2**64)])
def test_a_seed_is_a_whole_number(kmr, seed):
    outcome = kmr("grade", write_notebook(Path("a.ipynb")), f"--seed={seed}")
    assert outcome.code == 2
    assert "is not a whole number from 0" in outcome.err
