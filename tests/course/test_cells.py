"""`%%kernel`, `%%cta`, `%%exercise` and `show_mistake`, in an IPython shell."""

import shutil
from html import unescape
from pathlib import Path

import pytest
from IPython.core.error import UsageError
from IPython.utils.capture import capture_output

import komorebi as km
from komorebi import course
from komorebi.course._checking import catalogue
from komorebi.course._in_notebook import magics
from support.course import (
    SIXTEEN,
    cell,
    edit,
    mistaken,
    run_python,
    solved,
    sources,
    unsolved,
    write_notebook,
)

WRITER = """#include "komorebi/device/km_worker.hpp"
void kernel_main() {{
    km::Writer writer;
    writer.run([&](const km_command_t&) {{ writer.result({}); return true; }});
}}"""


def shown(shell, source):
    with capture_output() as captured:
        shell.run_cell(source).raise_error()
    [output] = captured.outputs
    return output.data["text/plain"], output.data.get("text/html")


def writers_result():
    with km.Session() as session:
        run = session.load(km.Program("p", {"writer": course.cells / "writer.cpp"}))
        return run.wait(run.submit(1, group=(0, 1), result=True)).result


def test_the_last_run_of_a_cell_is_what_loads(shell):
    for number in (7, 8, 7):
        shell.run_cell(f"%%kernel writer.cpp\n{WRITER.format(number)}")
        assert writers_result() == number


@pytest.mark.parametrize(("above", "line"), [("", 5), ("\n\n", 7)])
def test_a_compile_error_names_the_line_of_the_cell(shell, above, line):
    shell.run_cell(f"{above}%%kernel writer.cpp\n{WRITER.format('undeclared')}")
    with pytest.raises(km.ProgramError, match=rf"writer\.cpp:{line}\b") as error:
        writers_result()
    assert str(course.cells) not in str(error.value)


def test_load_names_a_cell_that_has_not_been_run(shell):
    shell.run_cell(f"%%kernel writer.cpp\n{WRITER.format(1)}")
    with km.Session() as session, pytest.raises(FileNotFoundError, match=r"%%kernel reader\.cpp"):
        session.load(km.Program("p", course.cells))


def test_sources_are_private_to_their_notebook_and_leave_nothing_behind(shell, tmp_path):
    shell.run_cell(f"%%kernel writer.cpp\n{WRITER.format(1)}")
    script = "from komorebi.course import cells; print(cells); print(list(cells.iterdir()))"
    folder, listing = run_python("-c", script).splitlines()
    assert listing == "[]"
    assert not (tmp_path / folder).exists()
    assert not list(tmp_path.rglob("*.cpp"))


def test_a_cleared_temporary_folder_is_made_again(shell):
    shutil.rmtree(course.cells)
    shell.run_cell(f"%%kernel writer.cpp\n{WRITER.format(3)}")
    assert writers_result() == 3


def test_braces_and_dollars_are_not_python(shell):
    shell.run_cell("x = 1")
    shell.run_cell("%%kernel a.h\nint y{x}; // $x")
    assert (course.cells / "a.h").read_text() == "\nint y{x}; // $x\n"


@pytest.mark.parametrize("name", ["", "../reader.cpp", "reader", "a.cpp b.cpp", "notes.txt"])
def test_a_bad_file_name_is_refused(shell, name):
    with pytest.raises(UsageError, match=r"%%kernel reader\.cpp"):
        shell.run_cell_magic("kernel", name, "int x;")


@pytest.mark.parametrize(
    ("source", "heading", "style"),
    [
        (unsolved("16.1"), "○ Exercise 16.1: not attempted", "km-not_attempted"),
        (solved("16.1"), "✓ Exercise 16.1: passed", "km-passed"),
        (mistaken("16.1"), "✗ Exercise 16.1: failed", "km-failed"),
        ("%%exercise 16.99\nint x;", "? Exercise 16.99: could not be checked", "km-error"),
    ],
    ids=range(4),
)
def test_the_four_outcomes_differ_and_none_stops_the_notebook(shell, source, heading, style):
    text, html = shown(shell, source)
    assert text.startswith(heading)
    assert style in html


def test_an_answer_neither_sees_nor_changes_the_notebooks_kernels(shell):
    shell.run_cell("%%kernel handlers.h\n#error not this one")
    shell.run_cell("%%kernel mine.h\nint x;")
    assert "passed" in shown(shell, solved("16.1"))[0]
    assert "failed" in shown(shell, solved("16.1") + '#include "mine.h"')[0]
    assert sorted(file.name for file in course.cells.iterdir()) == ["handlers.h", "mine.h"]


def test_an_answers_error_names_its_line_and_stays_text(shell):
    text, html = shown(shell, cell("16.1", "\n#error <img src=x>"))
    assert "reader.cpp:3" in text
    assert "&lt;img src=x&gt;" in html
    assert "<img" not in html


@pytest.mark.parametrize(("rounds", "cut"), [(100, False), (101, True)])
def test_an_answers_prints_do_not_bury_its_verdict(shell, rounds, cut):
    loop = f'if (writer.me() == 0) for (int i = 0; i < {rounds}; ++i) DPRINT("{{}}\\n", i);'
    talkative = WRITER.format(0).replace("writer.run", f"{loop}\nwriter.run")
    with capture_output() as captured:
        shell.run_cell(cell("10.1", f'#include "api/debug/dprint.h"\n{talkative}')).raise_error()
    lines = captured.stdout.splitlines()
    assert lines[:100] == [f"[core 0 writer] {i}" for i in range(100)]
    assert ["only the first 100" in line for line in lines[100:]] == [True] * cut
    assert "failed" in captured.outputs[0].data["text/plain"]


def test_a_copy_without_solutions_shows_only_hints(shell, kmr, monkeypatch):
    assert "Solution" in shown(shell, unsolved("16.1"))[1]
    kmr("export", "copy", "--no-solutions")
    monkeypatch.chdir("copy/16_reading_from_dram")
    html = shown(shell, unsolved("16.1"))[1]
    assert "Hint 2 of 2" in html
    assert "Solution" not in html
    assert "tiles_across" not in html


@pytest.mark.parametrize("command", [(), ("update",), ("reset", "16")], ids=str)
def test_its_notebook_shows_no_solution_when_it_is_handed_out_alone(shell, kmr, command):
    kmr("export", "copy", "--lessons", "16", "--no-solutions")
    alone = shutil.copytree(SIXTEEN.parent, Path("alone", SIXTEEN.parent.name)) / SIXTEEN.name
    if command:  # as a part of a copy that offers solutions
        edit(alone, "# 16.", "# An older title")
        kmr("export", "alone", "--lessons", "16")
        assert "reading_from_dram.ipynb" in kmr(*command, "alone").out
    cells = [source for source in sources(alone) if source.startswith("%%exercise")]
    pages = [shown(shell, source)[1] for source in cells]
    assert [("Hint 1" in page, "Solution" in page) for page in pages] == [(True, False)] * 3
    text, page = shown(shell, solved("16.1").replace("reader.cpp", "reader.cpp --no-solution", 1))
    assert ("passed" in text, "solution" in page) == (True, False)


def test_an_instructors_exercise_is_not_taken_for_ours(shell):
    text, page = shown(shell, solved("16.1").replace("reader.cpp", "reader.cpp --private", 1))
    assert "checked when you hand it in" in text
    assert "<details" not in page


def test_show_mistake_reports_the_cards_errors_and_no_others(shell):
    shell.run_cell("import komorebi as km; from komorebi.course import show_mistake")
    text, _ = shown(shell, "with show_mistake() as m: raise km.ProgramError('no good')")
    assert text == "ProgramError: no good"
    assert isinstance(shell.user_ns["m"].error, km.ProgramError)
    assert "no mistake" in shown(shell, "with show_mistake(): pass")[0]
    with pytest.raises(ZeroDivisionError), course.show_mistake():
        raise ZeroDivisionError


def test_show_mistake_shows_a_warning_as_it_does_an_error(shell):
    body = WRITER.format("7); cb_reserve_back(0, 1")
    shell.run_cell(f"%%kernel writer.cpp\n{body}")
    program = km.Program(
        "warned", {"writer": course.cells / "writer.cpp"}, [km.Buffer(0, "uint32", 64, 1)]
    )
    with capture_output() as captured, course.show_mistake() as mistake, km.Session() as session:
        run = session.load(program)
        assert run.wait(run.submit(1, (0, 1), result=True)).result == 7
    assert (mistake.error, mistake.warnings, captured.stderr) == (None, run.findings, "")
    [output] = captured.outputs
    assert output.data["text/plain"] == str(run.findings[0])
    assert "km-mistake" in output.data["text/html"]
    assert "[unfinished-pages]" in output.data["text/html"]


def test_show_mistake_names_a_class_that_can_be_caught(shell):
    shell.run_cell("import komorebi as km; from komorebi import course, cta")
    shell.run_cell("kernel = cta.compile('kernel k(x: tensor<f32>[N]) { x[0] = 1.0 }')")
    for line, name in [
        ("raise km.KernelFault('')", "km.KernelFault"),
        ("raise km.build.BuildError('')", "km.build.BuildError"),
        ("kernel.launch(None, 1)", "cta.LaunchError"),
    ]:
        assert f"raised {name}<" in shown(shell, f"with course.show_mistake(): {line}")[1]


CTA_EXERCISE = Path(__file__).with_name("cta_exercise")
SQUARE = (CTA_EXERCISE / "solution.ph").read_text()


def test_a_cta_cell_names_its_kernels(shell):
    shell.run_cell(f"%%cta BLOCK=48\n{SQUARE}kernel other() {{}}").raise_error()
    shell.run_cell(f"%%cta first\n{SQUARE}").raise_error()
    constants = [shell.user_ns[name].constants for name in ("square", "other", "first")]
    assert constants == [{"BLOCK": 48}, {}, {"BLOCK": 16}]
    with pytest.raises(km.ProgramError, match="kernel:5:12: error: `BLOK`"):
        shell.run_cell(f"\n%%cta\n{SQUARE.replace('= BLOCK', '= BLOK')}").raise_error()
    with pytest.raises(UsageError, match="BLOCK=256"):
        shell.run_cell(f"%%cta BLOCK=big\n{SQUARE}").raise_error()


@pytest.mark.parametrize(
    ("answer", "status", "says", "view"),
    [
        (SQUARE, "passed", "Right on 3 sets", None),
        ((CTA_EXERCISE / "starter.ph").read_text(), "not_attempted", "", None),
        (SQUARE.replace("] * x", "] + x"), "failed", "The first is out[0]", "TileView"),
        (SQUARE.replace("BLOCK * ctx", "ctx"), "failed", "square.ph:5", "CoverageView"),
        (SQUARE.replace("at :+ BLOCK", "at :+ 8"), "failed", "never stored", "CoverageView"),
        (SQUARE.replace("f32", "i32"), "failed", "the array is float32", None),
        (SQUARE.replace("let", "lett"), "failed", "square.ph:4:8", None),
    ],
    ids=["right", "starter", "sum", "overlap", "gaps", "signature", "syntax"],
)
def test_a_cta_answer_is_judged_alike_in_a_cell_and_by_the_grader(
    shell, monkeypatch, grade, tmp_path, answer, status, says, view
):
    monkeypatch.setattr(magics, "find_exercise", catalogue.exercises(CTA_EXERCISE).get)
    source = f"%%exercise 90.1 square.ph\n{answer}"
    with capture_output() as captured:
        shell.run_cell(source).raise_error()
    verdict, *views = filter(None, (output.data.get("text/plain") for output in captured.outputs))
    assert status.replace("_", " ") in verdict
    assert says in verdict
    assert [text[1:].split()[0] for text in views] == [view] * bool(view)

    notebook = write_notebook(tmp_path / "answers.ipynb", source)
    assert grade(notebook, "--exercises", CTA_EXERCISE, "--lessons", 90).statuses() == {
        "90.1": status
    }


def test_a_report_leaves_the_wrapping_of_its_paragraphs_to_the_page(shell):
    shell.run_cell(f"%%kernel writer.cpp\n{WRITER.format('0); ASSERT(false')}")
    with capture_output(), course.show_mistake() as mistake:
        writers_result()
    [finding] = mistake.error.findings
    lines = unescape(mistake._repr_html_()).splitlines()
    for paragraph in (finding.message, f"To fix it: {finding.advice}"):
        assert f"  {paragraph}" in lines
    assert finding.advice not in str(mistake.error)  # which is wrapped, for a terminal
