"""The page's files are written out, and its commands run as a reader would run them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "book/own-kernel.md"


@pytest.fixture
def project(tmp_path):
    """A block is a file if its first line is a comment with a path."""
    for text, name in re.findall(r"```\w+\n((?://|#) (\S+)\n.*?)```", PAGE.read_text(), re.DOTALL):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def run(project, program, *words):
    command = [Path(sys.executable).with_name(program), *words]
    return subprocess.run(command, cwd=project, text=True, capture_output=True, check=False)


def test_its_test_passes(project):
    assert "3 passed" in run(project, "pytest").stdout


def test_without_the_last_barrier_both_transfers_are_named(project):
    kernel = project / "kernels/flip_rows.cpp"
    kernel.write_text(kernel.read_text().replace("noc_async_write_barrier();", ""))
    report = run(project, "pytest", "-x").stdout
    assert "1 failed" in report
    assert "noc_async_read_page(row, source, page);" in report
    assert "noc_async_write_page(rows - 1 - row, target, page);" in report


def test_its_command_for_clangd_lists_the_kernel(project):
    [command] = re.findall(r"^kmr .*", PAGE.read_text(), re.MULTILINE)
    assert run(project, *command.split()).returncode == 0
    assert "flip_rows.cpp" in (project / "kernels/compile_commands.json").read_text()
