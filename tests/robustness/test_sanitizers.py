"""`make sanitize` proves nothing unless the sanitized card is the one that runs."""

import os
import subprocess
import sys

import nbclient
import nbformat
import pytest

pytestmark = pytest.mark.skipif("KM_SANITIZED" not in os.environ, reason="for `make sanitize`")

CHECK = """
import os, pathlib
from komorebi import _card
module = pathlib.Path(_card.__file__)
assert module.is_relative_to(os.environ["KM_SANITIZED"]), module
assert b"__asan_report_store" in module.read_bytes() and b"__ubsan_handle" in module.read_bytes()
assert "libasan" in pathlib.Path("/proc/self/maps").read_text()
"""


def test_this_process_has_the_sanitized_card():
    exec(CHECK)


def test_a_child_has_it():
    subprocess.run([sys.executable, "-c", CHECK], check=True)


def test_a_notebook_has_it():
    nbclient.execute(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CHECK)]))
