"""The debugger, profiles and histories, where `size_t` and numpy's integer have only 32 bits."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.pipeline import KERNELS
from support.worker import Kernel

QUESTIONS = Path(__file__).with_name("ask_replays.py")


@pytest.mark.thorough
def test_a_replay_says_what_it_says_outside_a_browser(page, site_url, tmp_path):
    kernel = Kernel(page, site_url)
    for file in KERNELS.glob("*.cpp"):
        shutil.copy(file, tmp_path)
        kernel.printed(
            f"__import__('pathlib').Path({file.name!r}).write_bytes({file.read_bytes()})"
        )
    native = subprocess.check_output([sys.executable, QUESTIONS], cwd=tmp_path, text=True)
    assert f"'sums': [{6 << 33}" in native
    assert kernel.printed(QUESTIONS.read_text()) == native
