"""`kmr`, `kmr --help` and `kmr doctor` end with what to do next."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from komorebi._toolchain import tools
from support.course import release_again, run_python


@pytest.mark.parametrize("words", [(), ("--help",), ("doctor",)])
def test_the_last_line_follows_the_state_of_the_copy(kmr, course, monkeypatch, words):
    def last_line():
        outcome = kmr(*words)
        assert outcome.code == 0
        return outcome.out.splitlines()[-1]

    assert "`kmr lab` copies the lessons to ./my-lessons" in last_line()
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        assert "read-only" in last_line()
    kmr("export", "my-lessons", "--lessons", "16")
    assert "`kmr progress`" in last_line()
    release_again(course)
    assert "`kmr update`" in last_line()
    Path("my-lessons/.komorebi-course.json").write_text("{")
    assert "is damaged: delete it" in last_line()


def test_doctor_has_a_row_for_each_thing_and_exits_0_when_one_is_missing(kmr, monkeypatch):
    outcome = kmr("doctor")
    assert "clang version" in outcome.out
    assert "ran a kernel" in outcome.out
    assert "\nReady" in outcome.out
    monkeypatch.setattr("sys.executable", "/nowhere/python")
    outcome = kmr("doctor")
    assert outcome.code == 0
    assert "Kernel compiler   not found" in outcome.out
    assert "Not ready: do what the rows above say about Kernel compiler." in outcome.out


def test_doctor_notices_that_kernels_do_not_build(kmr, monkeypatch, tmp_path):
    monkeypatch.setattr(tools, "INCLUDE", tmp_path)
    outcome = kmr("doctor")
    assert "Virtual card      not found" in outcome.out
    assert "Virtual card: writer.cpp does not compile" in outcome.out


def test_python_runs_it_where_kmr_is_not_on_the_path(kmr):
    assert run_python("-m", "komorebi.course", "--version") == kmr("--version").out


def test_a_course_that_does_not_import_is_explained():
    script = (
        "import sys, _komorebi_kmr; sys.modules['numpy'] = None; sys.exit(_komorebi_kmr.main())"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 2
    assert "numpy" in done.stderr
    assert "install it again" in done.stderr
    assert "Traceback" not in done.stderr
