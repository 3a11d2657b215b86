"""Answers that drive the card from Python, answers of several files, and scored problems."""

import textwrap

import pytest

import komorebi as km
from komorebi.course._checking import trial as trials
from komorebi.course._checking.check import check_answer
from komorebi.course._checking.problem import Problem, Reference, score_of
from komorebi.course.authoring import Exercise, WrongResult

HOST = """\
import komorebi as km
from komorebi.course import cells


def solve(session, source, target):
    program = km.Program(
        "copy",
        kernels={"reader": cells / "reader.cpp"},
        buffers=[km.Buffer(0, "bfloat16", source.page_bytes, 1)],
        compile_args={"reader": source.accessor_args()},
        args=lambda core: ([source.address, target.address, core], [], []),
    )
    session.launch(program, cores=source.pages)
"""
KERNELS = """
%%kernel page.h
#pragma once
#include "api/dataflow/dataflow_api.h"
inline uint32_t page() { return get_arg_val<uint32_t>(2); }

%%kernel reader.cpp
#include "page.h"

void kernel_main() {
    const auto source = TensorAccessor(TensorAccessorArgs<0>(), get_arg_val<uint32_t>(0));
    const auto target = TensorAccessor(TensorAccessorArgs<0>(), get_arg_val<uint32_t>(1));
    cb_reserve_back(0, 1);
    noc_async_read_page(page(), source, get_write_ptr(0));
    noc_async_read_barrier();
    noc_async_write_page(page(), target, get_write_ptr(0));
    noc_async_write_barrier();
}
"""
ANSWER = HOST + KERNELS
LAUNCH = "    session.launch(program, cores=source.pages)\n"


def copying(call):
    def check(trial):
        values = trial.rng.integers(1, 99, (32, 96))
        source = trial.session.tensor(values, "bfloat16", "tile", name="source")
        target = trial.session.tensor(0 * values, "bfloat16", "tile", name="target")
        call(trial, source, target)
        trial.expect_tiles(target, values, "target")

    return check


@pytest.fixture
def declared(tmp_path):
    (tmp_path / "host.py").write_text("def solve(session, source, target): ...\n")
    return {"title": "Copy", "file_name": "host.py", "starter": tmp_path}


@pytest.fixture
def exercise(declared):
    def call(trial, *tensors):
        trial.call_host("solve", trial.session, *tensors, doing="a copy", sealed=tensors)

    return Exercise(id="90.1", solution=declared["starter"], check=copying(call), **declared)


@pytest.fixture
def problem(declared):
    references = [Reference("", declared["starter"], cycles) for cycles in (90_000, 9000, 900)]
    check = copying(lambda trial, *tensors: trials.score(trial, *tensors, doing="a copy"))
    return Problem(
        id="P9", after=19, references=references, limit=50, limit_is="copy", check=check, **declared
    )


def then(lines):
    return ANSWER.replace(LAUNCH, LAUNCH + textwrap.indent(lines, "    ") + "\n")


def test_a_right_answer_passes_and_its_prints_are_shown(exercise, capsys):
    verdict = check_answer(exercise, then("print(source, km.Pattern('AB').word)"))
    assert verdict.status == "passed", verdict.message
    assert 'tensor "source" in DRAM: 3 tile pages of 2048 bytes> 514' in capsys.readouterr().out
    [launch] = verdict.runs
    assert "noc_async_read_barrier" in str(launch.profile())


def test_an_answer_can_plan_a_broadcast(exercise, bench, capsys):
    given = {"group": (0, 3), "along": "row", "cb": 0, "window": 2, "pages": 4}
    verdict = check_answer(exercise, then(f"print(km.layout.broadcast_plan(session, **{given}))"))
    assert verdict.status == "passed", verdict.message
    assert str(km.layout.broadcast_plan(bench.session, **given)) in capsys.readouterr().out


def test_an_empty_tensor_is_not_zeros_and_may_be_made_during_a_run(exercise, capsys):
    lines = (
        "print('least', session.empty((2, 8), 'uint32', shard_grid=(2, 1)).read().min())\n"
        "session.load(km.Program('idle', {'writer': cells / 'idle.cpp'}))\n"
        "session.empty(8, 'uint32')"
    )
    idle = (
        '\n%%kernel idle.cpp\n#include "komorebi/device/km_worker.hpp"\n'
        "void kernel_main() { km::Writer().run([](const km_command_t&) { return true; }); }\n"
    )
    verdict = check_answer(exercise, then(lines) + idle)
    assert verdict.status == "passed", verdict.message
    assert "least 77" in capsys.readouterr().out


def test_reports_give_the_lines_of_the_cell(exercise):
    wrong = ANSWER.replace("page(), source", "page() + 3, source")
    lines = ["%%exercise", *wrong.splitlines()]
    [in_kernel] = (n for n, line in enumerate(lines, 1) if "+ 3" in line)
    message = check_answer(exercise, wrong).message
    assert message.startswith("The check asked for a copy.")
    assert f"reader.cpp:{in_kernel} " in message
    assert f'"host.py", line {lines.index(LAUNCH.rstrip()) + 1}' in message


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        ("target.write(source.read())", "Only kernels may read or change `source`"),
        ("try: session.read(source)\nexcept Exception: pass", "Only kernels may read or change"),
        ("session.load(program, fill={target: 3})", "Only kernels may read or change `target`"),
        ("session.tensor([1], 'float64')", "ValueError: "),
        ("km.Buffer(0)", "TypeError: Buffer(): missing a required argument: 'format'"),
        ("session.tensor([[0] * 500_000], 'uint32', shard_grid=(1, 1))", "L1 is full"),
        ("session.lod", "has no attribute 'lod'"),
        ("km.build", "an answer cannot use `build`"),
        ("from komorebi.course._checking import check", "ImportError: an answer cannot import"),
        ("session.launch(program, 1).trace()", "an answer cannot use `trace`"),
        ("km.Program('a', {'reader': '/etc/passwd'})", "names its files as `cells / "),
        ("km.Program('a', {'reader': cells / 'host.py'})", "names its files as `cells / "),
        ("km.Program('a', cells, handlers=cells / '..' / 'a.h')", "names its files as `cells / "),
        ("km.Program('a', {'writer': cells / 'writer.cpp'})", "no line `%%kernel writer.cpp`"),
        ("km.Program('a', cells, include_paths=['/'])", "no include_paths"),
        ("km.Program('a', cells, defines={'A': 'asm'})", "only numbers, names and operators"),
        ("km.Program('a', cells, defines={'A': 'a %:%: sm'})", "cannot hold `%:`"),
        ("session.empty((2**14, 2**14), 'uint8')", "limit of 67,108,864 bytes of tensors"),
        ("while True: session.launch(program, 1)", "limit of 32 loads and launches"),
        ("session.launch(program, 4, checks='warn')", "reader.cpp:"),
    ],
)
def test_what_an_answer_cannot_do_fails_it_with_the_cause(exercise, lines, says):
    verdict = check_answer(exercise, then(lines))
    assert verdict.status == "failed", verdict.message
    assert says in verdict.message


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("#pragma once", '#include "/etc/passwd"', "page.h:17: an answer cannot use this"),
        ("#pragma once", 'asm(".incbin \\"/etc/passwd\\"");', "poisoned"),
        ("%%kernel page.h", "%%kernel ../page.h", "Line 16 of the cell must give one plain file"),
        ("%%kernel page.h", "%%kernel Reader.cpp", "starts reader.cpp, but so does line 16"),
    ],
)
def test_each_file_of_an_answer_is_confined(exercise, old, new, says):
    verdict = check_answer(exercise, ANSWER.replace(old, new))
    assert verdict.status == "failed"
    assert says in verdict.message
    assert "root:" not in verdict.message


def test_an_answer_can_catch_an_error_but_the_finding_still_fails_it(declared):
    results = []

    def check(trial):
        results.append(trial.call_host("solve", trial.session, doing="a wait").result)

    answer = """
from komorebi import Program, KernelFailed, Buffer
from komorebi.course import cells
def solve(session):
    run = session.load(Program("a", {"writer": cells / "w.cpp"}, [Buffer(0, "uint8", 64, 1)]))
    try:
        run.wait(run.submit(1, group=(0, 1)))
    except KernelFailed as error:
        return type(error).__name__
%%kernel w.cpp
#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
void kernel_main() {
    km::Writer writer;
    writer.run([](const km_command_t&) { cb_wait_front(0, 1); return true; });
}"""
    exercise = Exercise(id="90.1", solution=declared["starter"], check=check, **declared)
    verdict = check_answer(exercise, answer)
    assert results == ["CommandTimeout"]
    assert verdict.status == "failed"
    assert "[deadlock]" in verdict.message


def test_the_check_sees_the_calls_and_the_result(declared):
    def check(trial):
        did = trial.call_host("solve", trial.session, [3, 4], doing="a tensor")
        assert did.calls[0] == ("tensor", {"data": [3, 4], "dtype": "int32"})
        if did.result.read().ravel().tolist() != [3, 4]:
            raise WrongResult("other numbers")

    exercise = Exercise(id="90.1", solution=declared["starter"], check=check, **declared)
    answer = "import numpy as np\ndef solve(session, xs): return session.tensor(xs, np.int32)"
    assert (verdict := check_answer(exercise, answer)).status == "passed", verdict.message


def test_a_score_is_the_same_under_every_seed_and_counts_every_run(problem):
    once, seeded = check_answer(problem, ANSWER), check_answer(problem, ANSWER, seed=7)
    assert (once.status, once.medal) == ("passed", "silver"), once.message
    assert once.cycles == seeded.cycles == round(once.runs[0].microseconds * 1350)
    assert "For gold it may take at most 990" in once.message
    assert f"{once.cycles / 50:,.1f} times the hardware's limit" in once.message
    assert check_answer(problem, then(LAUNCH.strip())).cycles == 2 * once.cycles


@pytest.mark.parametrize(
    "lines",
    ["session.empty(1, 'uint32').read()", "session.launch(program, 1).microseconds"],
)
def test_a_scored_answer_learns_nothing_from_the_card(problem, lines):
    verdict = check_answer(problem, then(lines))
    assert (verdict.status, verdict.cycles, verdict.medal) == ("failed", None, None)
    assert "Nothing comes back from the card" in verdict.message


def test_medals_change_at_their_marks(problem):
    medals = [problem.medal_for(cycles) for cycles in (990, 991, 9900, 9901, 99_000, 99_001)]
    assert medals == ["gold", "silver", "silver", "bronze", "bronze", None]


def test_a_score_counts_a_loads_set_up_but_not_its_wait_for_the_first_command(problem):
    loading = then(
        'run = session.load(km.Program("idle", {"writer": cells / "writer.cpp"}))\n'
        "run.wait(run.submit(1))"
    )
    writer = """
%%kernel writer.cpp
#include "komorebi/device/km_worker.hpp"
void kernel_main() {
    km::Writer writer;
    if (writer.me() == 7) km::spin(SET_UP);
    writer.run([&](const km_command_t&) { return true; });
}
"""
    launched = check_answer(problem, ANSWER).cycles
    for set_up in (1, 10_000, 50_000):
        verdict = check_answer(problem, loading + writer.replace("SET_UP", str(set_up)))
        assert 1000 < verdict.cycles - launched - set_up < 4000


def test_a_score_counts_transfers_that_go_on_while_the_kernels_wait(problem):
    loading = then(
        'buffers = [km.Buffer(0, "bfloat16", 2048, 1)]\n'
        'words = {"writer": source.accessor_args()}\n'
        'kernels, defines = {"writer": cells / "writer.cpp"}, {"SOURCE": source.address}\n'
        'early = km.Program("early", kernels, buffers, compile_args=words, defines=defines)\n'
        "run = session.load(early)\n"
        "run.wait(run.submit(1))"
    )
    writer = """
%%kernel writer.cpp
#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"
void kernel_main() {
    km::Writer writer;
    cb_reserve_back(0, 1);
    noc_async_read_page(0, TensorAccessor(TensorAccessorArgs<0>(), SOURCE), get_write_ptr(0));
    BARRIER;
    writer.run([&](const km_command_t&) {
        noc_async_read_barrier();
        cb_push_back(0, 1);
        cb_wait_front(0, 1);
        cb_pop_front(0, 1);
        return true;
    });
}
"""
    waited, hidden = (
        check_answer(problem, loading + writer.replace("BARRIER", barrier))
        for barrier in ("noc_async_read_barrier()", "")
    )
    assert (waited.status, hidden.status) == ("passed", "passed"), waited.message + hidden.message
    assert waited.cycles > 120 * 2048 // 64  # one DRAM bank serves every core
    assert abs(waited.cycles - hidden.cycles) < 100


def test_a_launch_that_fails_is_not_excused_by_catching_its_error(exercise):
    stuck = ANSWER.replace("write_barrier();", "write_barrier(); cb_wait_front(0, 1);")
    verdict = check_answer(exercise, stuck.replace(LAUNCH, f"    try:{LAUNCH}    except: pass\n"))
    assert verdict.status == "failed"
    assert "reserved but never pushed" in verdict.message


def test_an_answer_may_annotate_with_the_runtimes_classes(exercise):
    annotated = ANSWER.replace("source, target):", "source: km.Tensor, target) -> km.Run | None:")
    assert (verdict := check_answer(exercise, annotated)).status == "passed", verdict.message


def test_calls_end_when_the_hosts_time_is_up(exercise, monkeypatch):
    monkeypatch.setattr(trials, "HOST_PATIENCE", 0)
    verdict = check_answer(exercise, ANSWER)
    assert (verdict.status, "still making calls" in verdict.message) == ("error", True)


def test_an_answer_that_is_fast_only_on_the_scored_values_gets_its_other_time():
    assert [score_of(100, other) for other in (50, 125, 126)] == [100, 100, 126]
