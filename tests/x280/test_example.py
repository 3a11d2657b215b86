"""The example of lesson 33, as a user runs it."""

import base64
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from komorebi.course import example

EXAMPLE = Path(__file__).parents[2] / "lessons/33_x280_ports"
SMALL_PULL = ["--pull", "--units", "1001", "--per", "3", "--centre", "300", "--half", "200"]


def run_example(*flags, folder=EXAMPLE):
    done = subprocess.run(
        [sys.executable, folder / "x280_ports.py", *flags], capture_output=True, text=True
    )
    assert len(done.stdout.splitlines()) == 1, done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == (not report["ok"]), done.stderr
    return report


def test_the_download_runs_even_where_a_card_is_chosen(tmp_path, monkeypatch):
    monkeypatch.setenv("KM_CARD", "tenstorrent")
    archive = re.search(r'base64,([^"]+)"', example(33)._repr_html_())[1]
    zipfile.ZipFile(io.BytesIO(base64.b64decode(archive))).extractall(tmp_path)
    [folder] = tmp_path.iterdir()
    assert run_example("--rounds", "1", folder=folder)["ok"]
    assert run_example(*SMALL_PULL, folder=folder)["ok"]


def test_a_lesson_without_an_example_says_so():
    with pytest.raises(ValueError, match=r"lesson 16 has no example: whole_program\(16\)"):
        example(16)


def test_an_ask_takes_longer_the_more_cores_share_a_server():
    twelve = run_example()
    four = run_example("--clusters", "3", "--cores", "90", "--rounds", "2", "--asks", "20")
    assert twelve["ok"]
    assert four["ok"]
    assert four["ask_microseconds_mean"] / twelve["ask_microseconds_mean"] == pytest.approx(3, 0.1)


def test_the_pull_evens_out_what_equal_shares_do_not():
    report = run_example("--pull")
    assert report["ok"]
    equal, *pulled = report["passes"].values()
    assert list(report["passes"]) == ["equal", "pull", "log", "replay", "pick"]
    assert equal["slowest_over_mean"] == pytest.approx(report["model_slowest_over_mean"], 0.01)
    for one in pulled:
        assert one["pulls"] == 1938
        assert one["pass_microseconds"] < 0.7 * equal["pass_microseconds"]


@pytest.mark.parametrize(
    ("flags", "right", "wrong"),
    [
        (
            ["--rounds", "3", "--asks", "4"],
            "hash_in(hash, message.w[0])",
            "hash_in(hash, message.w[0] + (salt == salt_of(1, 77)))",
        ),
        ([*SMALL_PULL, "--x280-cores", "4"], "mark_of(unit)", "mark_of(unit + (unit == 500))"),
    ],
    ids=["one hash of a middle round", "one unit"],
)
def test_one_wrong_value_fails_the_example(tmp_path, flags, right, wrong):
    folder = shutil.copytree(EXAMPLE, tmp_path / "example")
    assert run_example(*flags, folder=folder)["ok"]
    reader = folder / "kernels/reader.cpp"
    reader.write_text(reader.read_text().replace(right, wrong))
    report = run_example(*flags, folder=folder)
    assert (report["ok"], report["exact"]) == (False, False)
