"""What is left of each object after a stop or a close."""

import gc

import numpy as np
import pytest

import komorebi as km
from komorebi import cta
from komorebi.engines.graph import Graph
from komorebi_widgets import BufferView, CardView, TileView


def test_a_closed_session_refuses_work(bench):
    session, program = bench.session, bench.program(reader="")
    launch = session.launch(program, 1)
    values = np.zeros(4, np.float32)
    session.close()
    for call in (
        *(session.nocs, session.read, session.__enter__, bench.source.read),
        lambda: session.tensor([1], "uint32"),
        lambda: session.empty(1, "uint32"),
        lambda: session.load(program),
        lambda: session.launch(program),
        lambda: bench.source.write(bench.values),
        lambda: TileView(bench.source),
        lambda: cta.compile("kernel k(x: tensor<f32>[N]) {x[0] = 1.0}").launch(session, 1, values),
    ):
        with pytest.raises(km.KomorebiError, match="has been closed"):
            call()
    session.close()
    bench.source.free()
    assert (repr(session), len(launch.trace().select("return"))) == ("<Session: closed>", 1)


@pytest.mark.parametrize("ending", ["stop", "close", "load", "exception"])
def test_an_ended_run_refuses_commands_and_keeps_its_record(x280, ending):
    program = x280.program("*(char*)kmx_region(0, 0) = 7; RESULT(5);", writer="role.result(9);")
    run = x280.session.load(program)
    run.thread_result()
    handle, view, graph = run.submit(1, (0, 1), result=True), BufferView(run), Graph()
    graph.command(1, (0, 1))
    {
        "stop": run.stop,
        "close": x280.session.close,
        "load": lambda: x280.session.load(program),
        "exception": lambda: x280.session.__exit__(ValueError, ValueError(), None),
    }[ending]()
    x280.session.close()
    x280.session = None
    gc.collect()

    for call in (
        lambda: run.submit(1),
        lambda: run.submit_many(1, 0, 1),
        lambda: run.run_hostfed(graph),
        *[lambda: run.wait(handle), run.drain] * (ending == "exception"),
    ):
        with pytest.raises(km.KomorebiError, match="is over"):
            call()
    assert run.group(handle) == (0, 1)
    if ending != "exception":
        assert (run.sequence(handle), run.event(handle).result) == (1, 9)
        assert run.wait(handle).result == 9
    assert run.stop()["completed"] == (ending != "exception")
    assert (run.thread_result().words, run.thread.read("data")[0]) == ([5], 7)
    assert (len(run.inspect()), len(run.state()), run.findings) == (120, 120, [])
    view._advances += 1  # its Step button
    assert CardView(run).sentence


def test_an_errors_trace_outlives_its_session(bench):
    with pytest.raises(km.KernelFault) as caught:
        bench.launch(reader="*reinterpret_cast<volatile int*>(0) = 1;")
    bench.session.close()
    gc.collect()
    assert len(caught.value.trace.select("fault")) == 1
