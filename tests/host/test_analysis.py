"""The calls that a view is built on: following and stepping a run, lanes, and stored pages."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import komorebi as km
from komorebi import analysis
from komorebi.analysis import Lane, StoredTensor
from support import pipeline


@pytest.fixture
def session():
    with km.Session() as opened:
        yield opened


def by_cpu(trace):
    """Events of different CPUs in one cycle have no order, and sites are numbered as they come."""
    events = trace.events[np.lexsort((trace.events["cpu"], trace.events["core"]))]
    columns = [name for name in events.dtype.names if name != "site"]
    return events[columns].tolist(), [trace.sites[site] for site in events["site"]]


def test_steps_give_the_trace_that_one_wait_does(session):
    run, submit = pipeline.start(session)
    assert not run.busy
    handle, clock = submit(), [run.cycles]
    while run.busy:
        run.step(200)
        clock.append(run.cycles)
    assert len(clock) > 10
    assert set(np.diff(clock)[:-1]) == {200}
    run.step(200)
    assert run.cycles == clock[-1]
    assert run.wait(handle).kind == "done"
    run.stop()
    assert by_cpu(run.trace()) == by_cpu(pipeline.traced())


def test_a_step_raises_a_mistake(session):
    run, submit = pipeline.start(session, wild_core=0)
    submit()
    with pytest.raises(km.KernelFault):
        run.step(10**7)
    assert not run.busy


def test_a_step_gives_way_at_its_timeout(session):
    run, submit = pipeline.start(session, delay=10**8)
    submit()
    run.step(10**9, timeout=0)
    assert run.busy
    assert 0 < run.cycles < 10**9
    with pytest.raises(ValueError, match="cycles"):
        run.step(0)
    with pytest.raises(RuntimeError), session:  # closes without waiting for the command
        raise RuntimeError


def test_a_follower_hears_of_each_wait_until_it_stops_following(session):
    run, submit = pipeline.start(session)
    seen, once = [], []
    unfollow_once = run.follow(lambda: (once.append(run.busy), unfollow_once()))
    unfollow = run.follow(lambda: seen.append(len(run.trace().select("complete"))))
    run.wait(submit())
    run.wait(submit())
    unfollow()
    unfollow()
    run.wait(submit())
    assert (set(seen) - {0}, len(once)) == ({1, 2}, 1)
    with pytest.raises(TypeError, match="function"):
        run.follow("print")


def test_lanes_show_a_reader_waiting_for_a_slow_writer():
    trace = pipeline.traced(delay=2000)
    assert trace.modelled
    assert not analysis.is_plain(trace)
    lane = analysis.lanes_of(trace, 0)[0, trace.cpus.index("reader")]
    assert lane.states[-1] == Lane.IDLE
    edges = np.array([0.0, lane.times[-1]])
    [waiting], [working] = (
        lane.time_in(lane.states == state, edges) for state in (Lane.WAITING, Lane.WORKING)
    )
    assert waiting > working > 0
    blocks = lane.events[analysis.of_kind(trace, lane.events, "block")]
    reasons = {analysis.waits_for(trace, *row) for row in blocks[["cpu", "peer", "index"]].tolist()}
    assert reasons == {"its reads", "room in buffer 0"}


@pytest.mark.parametrize("shape", [(40,), (3, 40), (2, 33, 5)])
def test_an_array_is_stored_as_its_tensor_is_even_while_a_program_is_loaded(session, shape):
    values = np.random.default_rng(1).normal(size=shape)
    tensor = session.tensor(values, "bfloat16", "tile")
    pages, read = tensor.read_bytes(), tensor.read()
    pipeline.start(session)
    from_card, from_host = StoredTensor(tensor), StoredTensor(values, "bfloat16")
    for stored in (from_card, from_host):
        assert (stored.dtype, stored.layout) == ("bfloat16", "tile")
        assert_array_equal(stored.pages, pages)
        assert_array_equal(stored.values, read)
    assert_array_equal(from_host.given, values)
    np.testing.assert_allclose(from_card.given, values, rtol=2**-8)


def test_an_array_gets_a_format_that_holds_it():
    formats = [StoredTensor(data).dtype for data in ([-1], [2**31], [0.5], np.uint8([1]))]
    assert formats == ["int32", "uint32", "float32", "uint8"]


def until_idle(run, _):
    while run.busy:
        run.step(10**5)


@pytest.mark.parametrize(
    ("look", "races"),
    [
        (lambda run, handle: run.wait(handle), False),
        (lambda run, handle: run.event(handle).kind, False),
        (lambda run, _: run.drain(), False),
        (until_idle, False),
        (lambda run, _: None, True),
    ],
    ids=["wait", "event", "drain", "busy", "only a follower looks"],
)
def test_commands_are_ordered_only_if_the_host_program_saw_the_first_end(bench, look, races):
    writer = """
        cb_reserve_back(0, 1);
        *km::l1(get_write_ptr(0)) = writer.me();  // two writes of one value would be no race
        noc_async_write(get_write_ptr(0), target.get_noc_addr(0), 4);
        noc_async_write_barrier();
        cb_push_back(0, 1);"""
    run = bench.load(writer=writer)
    run.follow(lambda: run.busy)
    first = run.submit(1, (0, 1))
    run.step(10**6)
    look(run, first)
    run.wait(run.submit(1, (1, 1)))
    assert ("race" in [finding.rule for finding in run.findings]) == races
