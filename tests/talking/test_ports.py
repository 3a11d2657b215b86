"""Tensors in L1, ports, and the two forms of reduce."""

import numpy as np
import pytest

import komorebi as km
from support.bench import buffer
from support.talking import OWNER, SEEDS, TREE, summed


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("form", "first", "cores"),
    [(TREE, 0, 1), (TREE, 0, 7), (TREE, 0, 120), (TREE, 9, 33), (OWNER, 5, 1), (OWNER, 5, 8)],
)
def test_a_reduce_gives_numpys_sum_again_and_again(session, form, first, cores, seed):
    values = np.random.default_rng(cores).integers(-50, 50, (cores, 32, 32))
    sums, _ = summed(session, values, form, first=first, repeats=3, seed=seed)
    np.testing.assert_array_equal(sums, [values.sum(axis=0)] * 3)


@pytest.mark.parametrize("form", [OWNER, TREE])
def test_the_order_of_combination_does_not_depend_on_timing(session, form):
    values = np.random.default_rng(1).normal(size=(8, 32, 32)) * 10.0 ** np.arange(8)[:, None, None]
    sums = [summed(session, values, form, seed=seed)[0] for seed in SEEDS]
    assert all(np.array_equal(one, sums[0]) for one in sums)
    np.testing.assert_allclose(sums[0][0], values.sum(axis=0), atol=1e5)


RING = {
    "buffers": [buffer(0, 2, 16), buffer(1, 4, 16)],
    "reader": """
        constexpr km::Arrival arrival{1, 4, 2};
        for (uint32_t lap = 0; lap < 3; ++lap) km::arrive(reader, command, arrival, 5, 1);""",
    "writer": """
        constexpr km::Arrival arrival{1, 4, 2};
        const km::Group group = km::group_of(command, writer.me());
        const uint32_t next = group.base + (group.rank + 1) % group.size;
        const auto pass_on = [&](uint32_t token) {
            cb_reserve_back(0, 2);
            km::l1(get_write_ptr(0))[7] = token + writer.me();
            cb_push_back(0, 2);
            return km::emit(writer, command, arrival, 0, 2, next, 5, 1);
        };
        if (group.rank == 0 && !pass_on(0)) return false;
        for (uint32_t lap = 0; lap < 3; ++lap) {
            if (!writer.wait_front(1, 4, km::kBehindPort)) return false;
            const uint32_t token = km::l1(get_read_ptr(1) + km::slot_page(arrival, 1) * 16)[7];
            cb_pop_front(1, 4);
            km::l1(command.a0)[lap] = token;
            if ((group.rank > 0 || lap < 2) && !pass_on(token)) return false;
        }""",
}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_slot_can_be_used_again_once_the_receiver_has_answered(bench, seed):
    rows = bench.session.tensor(np.full((120, 4), -1), "int32", shard_grid=bench.session.grid)
    run = bench.load({"seed": seed}, **RING)
    run.wait([run.submit(1, (10, 4), [rows.address], exclusive=True) for _ in range(2)])
    run.stop()
    expected = np.full((120, 4), -1)
    expected[[11, 12, 13, 10], :3] = np.cumsum([10, 11, 12, 13] * 3).reshape(3, 4).T
    np.testing.assert_array_equal(rows.read(), expected)
    assert run.findings == []


@pytest.mark.parametrize(
    ("role", "call", "code", "where"),
    [
        ("writer", "km::emit(writer, command, {1, 2}, 0, 1, 0, 8, 0)", "bad_item", "emit"),
        ("writer", "km::emit(writer, command, {1, 2}, 0, 1, 0, 0, 2)", "bad_item", "emit"),
        ("writer", "km::emit(writer, command, {1, 2}, 0, 2, 0, 0, 0)", "bad_item", "emit"),
        ("reader", "km::arrive(reader, command, {1, 2}, 8, 1)", "bad_item", "port"),
        ("reader", "km::arrive(reader, command, {1, 2}, 0, 1)", "timeout", "port"),
    ],
)
def test_where_a_port_gives_up(bench, role, call, code, where):
    with pytest.raises(km.CommandTimeout) as caught:
        bench.command(options={"wait": 0.1}, **{role: f"{call};"})
    assert caught.value.given_up == {0: {role: {"code": code, "where": where}}}
    assert [finding.where.file for finding in caught.value.findings] == [f"{role}.cpp"]


def test_the_trace_gives_each_transfer_its_ends_route_and_bytes(bench):
    run = bench.load(
        buffers=[buffer(0)],
        reader="""
            cb_reserve_back(0, 1);
            noc_async_read_page(3, source, get_write_ptr(0));
            noc_async_read_barrier();
            noc_semaphore_inc(km::platform::noc_address(26, get_semaphore(0)), 1);
            noc_async_atomic_barrier();
            cb_push_back(0, 1);""",
        writer="""
            cb_wait_front(0, 1);
            noc_async_write(get_read_ptr(0), km::platform::noc_address(2, get_read_ptr(0)), 96);
            noc_async_write_barrier();
            cb_pop_front(0, 1);""",
    )
    run.wait(run.submit(1, (13, 1)))
    read, atomic, write = run.trace().transfers()
    assert (read.kind, read.source, read.destination, read.bytes) == ("read", 128 + 3, 13, 4096)
    assert read.route[-1] == bench.session.nocs().noc0[1, 1] == (2, 3)
    assert (atomic.noc, atomic.route) == (0, ((2, 3), (3, 3), (3, 4)))
    assert (write.source, write.destination, write.bytes, write.noc) == (13, 2, 96, 1)
    # One step to the right is sixteen to the left.
    assert write.route == ((2, 3), (2, 2), (1, 2), (0, 2), *((x, 2) for x in range(16, 2, -1)))
    assert write.issued < write.landed
    assert "noc_async_write(" in write.where.text
