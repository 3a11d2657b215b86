"""A warning lets a run go on, unless it has checks="strict"."""

import numpy as np
import pytest

import komorebi as km
from komorebi import cta
from support.bench import WARNED_AT_2
from support.threads import ThreadBench

STRICT = {"checks": "strict"}


def rules_of(findings):
    return [(finding.rule, finding.severity) for finding in findings]


def test_by_default_a_warning_is_logged_whole_and_once(bench):
    run = bench.load(compute=WARNED_AT_2)
    assert [run.wait(run.submit(1, (core, 1), [2])).kind for core in (0, 1)] == ["done"] * 2
    assert rules_of(run.findings) == [("init-left-out", "warning")]
    [logged] = bench.log
    assert "abs_tile(0)" in logged
    assert run.findings[0].advice.split()[-1] in logged


@pytest.mark.parametrize("how", ["wait", "drain", "stop", "step"])
def test_a_strict_run_ends_at_a_warning(bench, how):
    run = bench.load(STRICT, compute=WARNED_AT_2)
    assert run.wait(run.submit(1, (3, 1), [0])).kind == "done"
    handle = run.submit(1, (3, 1), [2])
    with pytest.raises(km.KernelFault, match='a warning, because of checks="strict"') as caught:
        getattr(run, how)(*{"wait": [handle], "step": [10**6]}.get(how, []))
    error = caught.value
    assert rules_of(error.findings) == [("init-left-out", "warning")]
    assert (error.cores, error.result["completed"], bench.log) == ([3], 1, [])
    assert list(error.trace.findings) == error.findings
    with pytest.raises(km.KomorebiError, match="is over"):
        run.submit(1)


def test_a_strict_launch_raises_a_warning_and_passes_a_right_kernel(bench):
    assert bench.launch(1, STRICT, writer="km::spin(10);").findings == []
    with pytest.raises(km.KernelFault, match="unfinished-pages"):
        bench.launch(1, STRICT, writer="cb_reserve_back(0, 1);")


def test_a_strict_run_raises_an_error_as_any_run_does(bench):
    with pytest.raises(km.KernelFault, match="at a mistake"):
        bench.launch(1, STRICT, writer="*km::l1(0) = 1;")
    with pytest.raises(km.CommandTimeout):
        bench.command(options=STRICT, writer="cb_wait_front(0, 1);")


@pytest.mark.parametrize("how", ["thread_result", "thread_results", "stop"])
@pytest.mark.parametrize(
    ("main", "writer", "error"),
    [
        ("uint32_t handle; kmx_submit(COMMAND(1, 0, 119, 5), &handle);", "", km.KernelFault),
        ("RUN(1);", "cb_wait_front(0, 1);", km.CommandTimeout),
    ],
    ids=["a warning", "an error that the thread is told of"],
)
def test_a_strict_run_raises_what_a_thread_would_go_past(tmp_path, how, main, writer, error):
    bench = ThreadBench(tmp_path)
    program = bench.program(main, writer=writer)
    with bench.session as session:
        run = session.load(program, deadline=0.001)
        run.thread_result()
        assert run.findings
        run = session.load(program, deadline=0.001, checks="strict")
        with pytest.raises(error) as caught:
            getattr(run, how)()
        assert caught.value.findings == run.findings != []


def test_a_strict_cta_launch_raises_a_warning_and_keeps_the_arrays(bench):
    kernel = cta.compile("kernel first(x: tensor<f32>[N]) { x[ctx.block.x] = 1.0 }")
    x = np.zeros(2, np.float32)
    with pytest.raises(km.KernelFault) as caught:
        kernel.launch(bench.session, 1, x, checks="strict")
    assert (rules_of(caught.value.findings), x.tolist()) == (
        [("cta-never-stored", "warning")],
        [0, 0],
    )
    assert kernel.launch(bench.session, 2, x, checks="strict").findings == []
    assert x.tolist() == [1, 1]
    with pytest.raises(ValueError, match="strict"):
        kernel.launch(bench.session, 2, x, checks="all")
