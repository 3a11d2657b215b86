"""`%%change` cells, and exercises whose starter is checked as it stands."""

from dataclasses import replace
from pathlib import Path

import pytest
from IPython.core.error import UsageError
from IPython.utils.capture import capture_output

import komorebi as km
from komorebi import course
from komorebi.course._checking import catalogue
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.exercise import solution_of, starter_of
from support.course import unsolved, write_notebook

WRITER = """%%kernel writer.cpp
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    uint32_t sum = 1;

    sum += 10;
    sum += 10;
    writer.run([&](const km_command_t&) { writer.result(sum); return true; });
}"""
CHANGE = "%%change writer.cpp as other.cpp\n"
HUNT = next(one for one in catalogue.exercises().values() if one.bug_hunt)


def result_of(name):
    with km.Session() as session:
        run = session.load(km.Program("p", {"writer": course.cells / name}))
        return run.wait(run.submit(1, group=(0, 1), result=True)).result


def test_a_change_saves_a_copy_and_leaves_the_original(shell):
    shell.run_cell(WRITER)
    # Its spacing differs, and an editor has stripped the empty line's space.
    changes = "-uint32_t  sum = 1;\n+uint32_t sum = 2;\n\n sum += 10;\n@@\n sum += 10;\n-sum += 10;"
    shell.run_cell(CHANGE + changes).raise_error()
    assert (result_of("writer.cpp"), result_of("other.cpp")) == (21, 12)


def test_a_report_gives_the_line_of_the_original_cell(shell):
    shell.run_cell(WRITER)
    shell.run_cell(CHANGE + "-    uint32_t sum = 1;\n+    uint32_t sum = undeclared;")
    with pytest.raises(km.ProgramError, match=r"other\.cpp:6\b"):
        result_of("other.cpp")


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ("-sum += 10;", "in 2 places"),
        ("-sum += 11;", "in no places"),
        ("+sum += 1;", "needs an unchanged line"),
        ("sum += 10;", "must start with -, + or a space"),
    ],
)
def test_a_change_that_does_not_fit_says_so_and_withdraws_its_old_copy(shell, changes, says):
    shell.run_cell(WRITER)
    shell.run_cell(CHANGE + "-uint32_t sum = 1;\n+uint32_t sum = 2;")
    with capture_output() as captured:
        shell.run_cell(CHANGE + changes).raise_error()
    assert says in captured.stderr
    with pytest.raises(km.ProgramError, match="does not fit"):
        result_of("other.cpp")


def test_a_change_names_a_cell_that_has_not_been_run(shell):
    with capture_output() as captured:
        shell.run_cell(CHANGE + "-x").raise_error()
    assert "`%%kernel writer.cpp` has not been run" in captured.stderr


@pytest.mark.parametrize("line", ["", "a.cpp", "a.cpp as a.cpp", "a.cpp as ../b.cpp"])
def test_a_change_needs_two_plain_names(shell, line):
    error = shell.run_cell(f"%%change {line}\n-x").error_in_exec
    assert isinstance(error, UsageError)
    assert "%%change" in str(error)


def test_a_bug_hunt_shows_its_report_as_it_stands_and_is_graded_as_not_attempted(grade):
    verdict = check_answer(HUNT, starter_of(HUNT))
    assert verdict.status == "failed"
    assert verdict.message.startswith("This is the bug to find.")
    assert check_answer(HUNT, "").status == "not_attempted"
    assert check_answer(replace(HUNT, bug_hunt=False), starter_of(HUNT)).status == "not_attempted"
    assert check_answer(HUNT, solution_of(HUNT)).message.startswith("Right on")
    notebook = write_notebook(Path("a.ipynb"), unsolved(HUNT.id))
    assert grade(notebook).statuses()[HUNT.id] == "not_attempted"
