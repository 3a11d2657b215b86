"""Lesson 42's last program has nothing of the course in it, and runs with ttnn alone."""

import os
import subprocess
import sys

from komorebi.course import whole_program
from support.attached import needs_card

SCRIPT = "with_ttnn.py"
PLAIN = ("plain_reader.cpp", "plain_compute.cpp", "plain_writer.cpp")
HEADERS = ("buffers.h", "strips.h", "softmax.h")


def plain_files():
    files = whole_program(42).files
    return {name: files[name] for name in (SCRIPT, *(f"kernels/{k}" for k in PLAIN + HEADERS))}


def run_with_ttnn(files, folder):
    (folder / "kernels").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    python = os.environ.get("KM_TTNN_PYTHON") or sys.executable
    done = subprocess.run([python, SCRIPT], cwd=folder, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_download_holds_a_program_that_names_nothing_of_the_course():
    files = plain_files()
    compile(files[SCRIPT], SCRIPT, "exec")
    assert [name for name, text in files.items() if "komorebi" in text or "km::" in text] == []


@needs_card
def test_it_agrees_with_numpy(tmp_path):
    assert "agrees with numpy: True" in run_with_ttnn(plain_files(), tmp_path)


@needs_card
def test_it_notices_a_wrong_kernel(tmp_path):
    files = plain_files()
    files["kernels/softmax.h"] = files["kernels/softmax.h"].replace("exp_tile(0);", "")
    assert "agrees with numpy: False" in run_with_ttnn(files, tmp_path)
