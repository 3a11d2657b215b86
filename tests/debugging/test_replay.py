"""A replay is the run that happened, whatever the host did meanwhile."""

import time

import numpy as np
import pytest

import komorebi as km
from komorebi._tracing.recording import EVENT
from komorebi._virtual import replay

# How long it takes depends on the first word of the source, or of the tensor in a1.
DAWDLE = """
const auto given = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
noc_async_read_page(0, command.a1 ? given : source, get_write_ptr(0));
noc_async_read_barrier();
km::spin(*km::l1(get_write_ptr(0)));
for (volatile uint32_t i = 0; i < command.a0; i = i + 1) {}
"""


def events(machine):
    columns = [name for name in EVENT.names if name != "site"]
    return machine.now, np.frombuffer(machine.trace()[0], EVENT)[columns].tolist()


def replayed(run):
    again = run._driver.loaded.replay()
    again.finish()
    return events(again.machine)


def test_polls_timeouts_and_writes_are_repeated_after_the_session_has_closed(bench):
    run = bench.load(writer=DAWDLE, options={"seed": 5})
    slow = run.submit(1, (0, 2), [3_000_000])
    with pytest.raises(km.WaitTimeout):
        run.wait(slow, timeout=1e-6)
    quick = run.submit(1, (4, 3))
    run.inspect((0, 1))
    run.step(1234)
    bench.session.tensor(np.ones(8), "uint32").free()
    run.wait([slow, quick])
    later = bench.session.tensor(bench.values + 50_000, "uint32", "tile")
    assert run.wait(run.submit(1, (0, 1), [0, later.address])).microseconds > 30
    later.free()
    assert replayed(run) == events(run._driver.loaded._machine)
    run.stop()
    bench.source.write(bench.values * 0)
    bench.source.free()
    bench.session.close()
    assert replayed(run) == events(run._driver.loaded._machine)


def test_a_replay_leaves_the_tensors_alone(bench):
    run, _ = bench.command(
        writer="*km::l1(get_write_ptr(0)) = 9;\n"
        "noc_async_write(get_write_ptr(0), target.get_noc_addr(0), 4); noc_async_write_barrier();"
    )
    assert bench.target.read()[0, 0] == 9
    bench.target.write(bench.values)
    replayed(run)
    assert np.array_equal(bench.target.read(), bench.values)


def test_a_thread_is_stopped_at_the_same_point(x280):
    run = x280.load("while (!kmx_stop_requested()) RUN(1);")
    run.thread_result(timeout=0.002)
    run.stop()
    assert len(run.trace().select("complete")) > 1
    assert replayed(run) == events(run._driver.loaded._machine)


def test_a_poll_moves_the_card_as_far_on_a_slow_host(bench, monkeypatch):
    def polled():
        run = bench.load(writer=DAWDLE, options={"deadline": 0})
        assert run.event(run.submit(1, (0, 1), [10_000_000])) is None
        return run.cycles

    quick, real = polled(), time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: real() * 1000)
    assert polled() == quick


def test_tensors_that_were_never_written_push_no_run_out(bench):
    bench.session.empty((120, 1 << 20), "uint32")
    runs = [bench.command(writer=DAWDLE)[0] for _ in range(4)]
    assert replayed(runs[0]) == replayed(runs[-1])


def test_past_its_bounds_a_run_says_why_it_cannot_be_replayed(bench, monkeypatch):
    monkeypatch.setattr(replay, "_MOST_KEPT_BYTES", 3 << 20)
    runs = [bench.command(writer=DAWDLE)[0] for _ in range(3)]
    with pytest.raises(km.KomorebiError, match="later runs have taken its room"):
        replayed(runs[0])
    assert replayed(runs[1]) == replayed(runs[2])

    run = bench.load(writer=DAWDLE)
    zeros = np.zeros((1024, 8192), np.uint32)
    for _ in range(8):
        bench.session.tensor(zeros, "uint32").free()
    run.wait(run.submit(1, (0, 1)))
    with pytest.raises(km.KomorebiError, match=r"too long to be replayed.*256 MiB"):
        replayed(run)
