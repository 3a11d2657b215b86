"""What a learner is told after the slips that are usual in a notebook."""

import re
import signal
from html import unescape

import numpy as np
import pytest
from IPython.core.error import UsageError
from IPython.utils.capture import capture_output

import komorebi as km
from komorebi import course, cta
from komorebi._base.rules import table
from komorebi.course._checking.advice import ADVICE
from komorebi.course._checking.catalogue import exercises
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.exercise import solution_of

ONES = "kernel ones(x: tensor<f32>[N]) {\n  x[0 :+ 4] = 1.0\n}"
LAUNCH = "import komorebi as km, numpy as np\n{}.launch(km.Session(), 1, np.zeros(4, 'f4'))"
HOST_SETTINGS = re.compile(r"to load|longer timeout|km\.Buffer|Program\(|program\.\w")


@pytest.mark.parametrize("above", ["# mine", "// mine", "/* it's\nmine */", "x = 1\n", "  # a\r"])
@pytest.mark.parametrize("line", ["%%kernel writer.cpp", "%%cta", "%%exercise 16.1 reader.cpp"])
def test_a_magic_below_the_first_line_is_named(shell, above, line):
    error = shell.run_cell(f"{above}\n{line}\nvoid kernel_main() {{}}").error_in_exec
    assert isinstance(error, UsageError)
    assert f"`{line}` must be the first line" in str(error)


@pytest.mark.parametrize("prefix", ["%", "%% ", "%%%", "\n% "])
def test_a_mistyped_magic_is_spelt_out(shell, prefix):
    error = shell.run_cell(f"{prefix}kernel writer.cpp\nvoid kernel_main() {{}}").error_in_exec
    assert "`%%kernel writer.cpp` must be the first line of its cell, spelt just so" in str(error)


def test_what_only_looks_like_a_magic_is_left_alone(shell):
    assert shell.run_cell("cta = 4\n(7\n% cta\n)").result == 3
    assert shell.run_cell('"""a\n%%kernel reader.cpp\n"""').result == "a\n%%kernel reader.cpp\n"


def test_the_old_text_of_a_refused_kernel_cell_does_not_load(shell):
    shell.run_cell("%%kernel writer.cpp\nvoid kernel_main() {}").raise_error()
    shell.run_cell("# mine\n%%kernel writer.cpp\nvoid kernel_main() {}")
    with km.Session() as session, pytest.raises(km.ProgramError, match="must be the first line"):
        session.launch(km.Program("p", {"writer": course.cells / "writer.cpp"}), 1)


@pytest.mark.parametrize(
    ("good", "broken", "name", "cell_id"),
    [
        (f"%%cta\n{ONES}", f"%%cta\n{ONES[:-1]}", "ones", None),
        (f"%%cta first\n{ONES}", f"%%cta first\n{ONES.replace('1.0', 'y')}", "first", None),
        (f"%%cta\n{ONES}", f"%%cta SPAN=x\n{ONES}", "ones", None),
        (f"%%cta\n{ONES}", f"# mine\n%%cta\n{ONES}", "ones", None),
        (f"%%cta\n{ONES}", f"%%cta\n{ONES.replace('kernel', 'kernal')}", "ones", "the cell"),
        (f"%%cta\n{ONES}", f"%cta\n{ONES}", "ones", None),
        (f"%%cta\n{ONES}", f"%%cat\n{ONES}", "ones", "the cell"),
        (f"%%cta\n{ONES}", ONES, "ones", "the cell"),
    ],
)
def test_a_kernel_cannot_be_launched_while_its_cell_is_broken(shell, good, broken, name, cell_id):
    shell.run_cell(good, cell_id=cell_id).raise_error()
    shell.run_cell(f"%%cta other\n{ONES}").raise_error()
    assert not shell.run_cell(broken, cell_id=cell_id).success
    with pytest.raises(cta.CompileError, match=f"`{name}` cannot be used.*cell failed"):
        shell.run_cell(LAUNCH.format(name)).raise_error()
    assert isinstance(shell.user_ns["other"], cta.Kernel)
    shell.run_cell(good, cell_id=cell_id).raise_error()
    shell.run_cell(LAUNCH.format(name)).raise_error()


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("let a = x[0 :+ 4", "2:12: note: this `[` has no `]`"),
        ("let a = x[0 :+ 4 // ]", "2:12: note: this `[` has no `]`"),
        ("let a = max(x[0], 1.0", "2:14: note: this `(` has no `)`"),
        ("let a = x[(1 + 2]", "2:13: note: this `(` has no `)`"),
        ("if true {", None),
        ("let a = x[0 +]", None),
        ("let = 1\n  let a = x[0", None),
    ],
)
def test_a_syntax_error_points_at_a_bracket_left_open(line, note):
    with pytest.raises(cta.CompileError) as caught:
        cta.compile(f"kernel k(x: tensor<f32>[N]) {{\n  {line}\n  x[0] = x[1]\n}}")
    assert re.findall(r"kernel:(.*note.*)", str(caught.value)) == ([note] if note else [])


@pytest.mark.parametrize(
    ("id", "before", "loop"),
    [
        ("4.1", "return true;", "for (volatile int n = 0; n != 1; n = n + 2) {}"),
        ("30.1", "return 0;", "for (volatile int n = 0; n != 1; n = n + 2) {}"),
        ("35.1", "let first", "var n = 0\nwhile n != 1 { n += 2 }\n"),
    ],
)
def test_an_endless_answer_gets_advice_that_it_can_follow(id, before, loop):
    solution = solution_of(exercises()[id])
    verdict = check_answer(exercises()[id], solution.replace(before, loop + before, 1))
    message = " ".join(verdict.message.split())
    assert "what ends the loop" in message
    assert not HOST_SETTINGS.search(message + str([one.advice for one in verdict.findings]))


def test_no_rule_tells_an_answer_to_change_the_program_round_it():
    assert ADVICE.keys() <= table().keys()
    advice = {id: ADVICE.get(id, rule.advice) for id, rule in table().items()}
    assert [id for id, text in advice.items() if HOST_SETTINGS.search(text)] == []


def test_a_progress_bar_saves_its_last_state_and_a_password_nothing(shell):
    with capture_output() as captured:
        shell.run_cell("""from ipywidgets import *
bar, secret = IntProgress(min=1, max=9), Password(description="Token")
display(HBox([Label("a<b"), bar, secret]))
secret.value = "hunter2"
bar.value = 4""").raise_error()
    saved = unescape(captured.outputs[-1].data["text/html"])
    assert 'a&lt;b<progress max="8" value="3">' in saved
    assert "hunter2" not in saved


def stopped(start):
    """What IPython shows when `start` is interrupted while the card runs."""
    advance = km._virtual.run.VirtualRun.advance

    def advance_and_interrupt(run, *arguments):
        ended = advance(run, *arguments)
        if run.cycles > 100_000:
            signal.raise_signal(signal.SIGINT)
        return ended

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt) as caught:  # noqa: PT012
        patch.setattr(km._virtual.run.VirtualRun, "advance", advance_and_interrupt)
        start()
    [shown] = caught.value._render_traceback_()
    return shown


def test_stopping_a_launch_names_the_line_of_the_cta_kernel():
    kernel = cta.compile("kernel k(x: tensor<f32>[N]) {\nvar n = 0\nwhile n != 1 { n += 2 }\n}")
    with km.Session() as session:
        shown = stopped(lambda: kernel.launch(session, 3, np.zeros(4, np.float32)))
    assert "at kernel:3 (cores 0-2)" in shown
    assert "writer" not in shown


def test_stopping_a_thread_names_its_line(tmp_path):
    (tmp_path / "thread.c").write_text(
        '#include "kmx.h"\nint kmx_main(int core) {\nfor (volatile int n = 0; n != 1; n += 2) {}\n'
        "return 0; }"
    )
    (tmp_path / "writer.cpp").write_text(solution_of(exercises()["4.1"]))
    program = km.Program("spin", {"writer": tmp_path / "writer.cpp"})
    program.thread(sources=[tmp_path / "thread.c"], regions={"data": 4})
    with pytest.raises(KeyboardInterrupt), km.Session() as session:  # noqa: PT012
        shown = stopped(session.load(program).thread_result)
        raise KeyboardInterrupt  # which closes the card without waiting for the thread
    assert "X280 core 0 of cluster 1 is running at thread.c:3" in shown
