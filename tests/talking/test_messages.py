"""Routed messages: delivery, quota, termination and the host's options."""

import uuid

import numpy as np
import pytest

import komorebi as km
from support.bench import buffer
from support.talking import KERNELS, SEEDS, Histogram

HEADER = '#include "api/compute/common.h"\n#include "komorebi/device/km_dyn.hpp"\n---\n'


def keys(count, bins):
    return np.random.default_rng(count).integers(0, bins, count)


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_100_000_messages_make_numpys_histogram(session, seed):
    room = {"max_live": 2**17, "queue_messages": 2**17}
    histogram = Histogram(session, keys(100_000, 1024), 1024, names=2000, **room)
    histogram.run(seed=seed)
    histogram.check()


@pytest.mark.parametrize("seed", SEEDS[:2])
def test_the_librarys_own_queues_have_no_race(session, seed):
    histogram = Histogram(session, keys(3000, 64), 64, (5, 12))
    histogram.run(hops=2, repeats=2, seed=seed, checks="strict")
    histogram.check(repeats=2)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("group", "options"),
    [
        ((7, 3), {}),
        ((30, 40), {"idle_cycles": 0, "bins": 1}),
        ((0, 5), {"counters": 4, "message_bytes": 192, "idle_cycles": 300}),
        ((100, 20), {"counters": 4, "message_bytes": 192, "idle_cycles": 300}),
        ((0, 9), {"counters": 1, "message_bytes": 256}),
    ],
)
def test_forwarded_messages_come_exactly_once(session, group, options, seed):
    histogram = Histogram(session, keys(300, 50), 50, group, names=600, **options)
    histogram.run(hops=3, repeats=2, seed=seed)
    histogram.check(repeats=2)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_lone_message_keeps_the_run_alive_though_ranks_sleep_at_once(session, seed):
    histogram = Histogram(session, keys(1, 5), 5, (0, 13), counters=3, idle_cycles=0)
    histogram.run(hops=150, seed=seed)
    histogram.check()


@pytest.mark.parametrize("seed", SEEDS)
def test_a_busy_ranks_messages_wait_in_dram_and_wrap_round_its_inbox(session, seed):
    histogram = Histogram(
        session, np.zeros(7 * 118, int), 1, max_live=7 * 118, queue_messages=1024, names=7 * 118
    )
    run = session.load(histogram.program, seed=seed)
    run.wait(histogram.submit(run, hops=2))
    run.stop()
    histogram.check()
    assert run.findings == []
    assert any(transfer.destination >= 128 for transfer in run.trace().transfers())


def served(bench, body, group, seed=None, given=(), **options):
    """The rows that a compute body left in `out`."""
    out = bench.session.tensor(np.zeros((120, 4)), "int32", shard_grid=bench.session.grid)
    text = HEADER + "const auto out = km::l1(command.a0);\nuint32_t message[16] = {};\n" + body
    program = bench.program(resident=True, compute=text, **dict(given)).dynamic(1, **options)
    run = bench.session.load(program, seed=seed)
    run.wait(run.submit(1, group, [out.address], exclusive=True))
    run.stop()
    assert run.findings == []
    return out.read()[group[0] : sum(group)]


@pytest.mark.parametrize("seed", SEEDS)
def test_quota_is_a_share_of_the_grid_and_moves_with_the_messages(bench, seed):
    body = """
        km::Dyn m(compute, command);
        uint32_t sent = 0, received = 0;
        const bool seeding = m.seeding();
        while (m.send(0, message)) ++sent;
        m.seeded();
        while (km::Packet packet = m.next()) {
            for (uint32_t i = 0; i < packet.n; ++i) m.consume();
            received += packet.n;
            m.done(packet);
        }
        UNPACK(({ out[0] = sent; out[1] = received; out[2] = m.quota();
                  out[3] = seeding + 2 * m.seeding() + 4 * m.counter() + 8 * m.count(); }));"""
    rows = served(bench, body, (20, 8), seed, max_live=1180)
    assert rows.tolist() == [[10, 60, 60, 49], *[[10, 0, 0, 49]] * 5, *[[0, 0, 0, 52]] * 2]


@pytest.mark.parametrize("seed", SEEDS)
def test_back_pressure_lets_a_quota_of_one_send_many(bench, seed):
    body = """
        km::Messages m(compute, command);
        if (m.counter()) return;
        uint32_t left = 50;
        const auto offer = [&] {
            for (message[1] = left; left && m.send((m.rank() + 1) % m.count(), message);)
                message[1] = --left;
        };
        offer();
        while (km::Packet packet = m.next()) {
            const uint32_t count = packet.count;
            for (uint32_t i = 0; i < count; ++i) UNPACK((out[0] = out[0] + packet[i][1]));
            m.done(packet);
            for (uint32_t i = 0; i < count; ++i) m.consume();
            offer();
        }"""
    assert served(bench, body, (0, 6), seed, max_live=118)[:4, 0].tolist() == [50 * 51 // 2] * 4


@pytest.mark.parametrize("seed", SEEDS)
def test_math_and_pack_see_the_packets_if_they_have_work(bench, seed):
    body = """
        km::Messages m(compute, command);
        for (message[1] = 1; message[1] <= 100; ++message[1]) m.send(message[1] % 2, message);
        uint32_t sum = 0;
        while (km::Packet packet = m.next()) {
            MATH((km::spin(3000)));
            for (uint32_t i = 0; i < packet.count; ++i) sum += packet[i][1], m.consume();
            m.done(packet);
        }
        UNPACK((out[0] = sum)); MATH((out[1] = sum)); PACK((out[2] = sum));"""
    rows = served(bench, body, (0, 5), seed)
    assert rows[:, :3].tolist() == [[3 * 2550] * 3, [3 * 2500] * 3, *[[0] * 3] * 3]


@pytest.mark.parametrize(
    ("work", "cpus"),
    [
        ("#define ON_MATH MATH\nON_MATH((km::spin(1)));", 3),
        ("#ifdef TRISC_PACK\nkm::spin(1);\n#endif", 3),
        (
            "compute_kernel_hw_startup(0, 1); auto* take = &tile_regs_acquire; take();"
            "tile_regs_commit(); tile_regs_wait(); tile_regs_release();",
            3,
        ),
        ('#if 0\nMATH((km::spin(1)));\n#endif\nstatic_assert(sizeof("PACK(") == 6);', 1),
    ],
)
def test_whether_math_and_pack_have_work_does_not_depend_on_spelling(bench, work, cpus):
    body = f"""
        km::Messages m(compute, command);
        m.send(0, message);
        while (km::Packet packet = m.next()) {{
            out[COMPILE_FOR_TRISC] = 1;
            m.consume();
            m.done(packet);
        }}\n{work}"""
    assert served(bench, body, (0, 3))[0].sum() == cpus


def test_a_program_may_bring_its_own_movers_and_common_arguments(bench):
    include = '#include "komorebi/device/messages/km_messages.hpp"\n---\n'
    given = {
        "buffers": [buffer(0, 1, 16)],
        "common_args": {"compute": [7], "writer": [1, 2, 30]},
        "writer": include
        + """if (!km::carry_messages(writer, command)) return false;
             km::l1(command.a0)[1] = get_common_arg_val<uint32_t>(2);""",
    }
    body = """
        km::Messages m(compute, command);
        message[15] = get_common_arg_val<uint32_t>(0);
        m.send(0, message);
        while (km::Packet packet = m.next()) {
            UNPACK((out[0] = packet[0][15]));
            m.consume();
            m.done(packet);
        }"""
    assert served(bench, body, (0, 3), given=given)[0, :2].tolist() == [7, 30]


def test_dynamic_commands_take_turns_even_on_other_cores(session):
    histogram = Histogram(session, keys(40, 8), 8, (0, 6))
    run = session.load(histogram.program)
    first = histogram.submit(run)
    histogram.group = (60, 6)
    second = histogram.submit(run)
    run.wait([first, second])
    assert run.trace().lead(first, second) < 0


def test_the_old_paths_of_the_runtimes_movers_still_mean_them(session, tmp_path):
    histogram = Histogram(session, keys(40, 8), 8, (0, 6))
    kernels = {role: tmp_path / "gone" / f"messages_{role}.cpp" for role in ("reader", "writer")}
    kernels["compute"] = KERNELS / "histogram" / "compute.cpp"
    program = km.Program("old", kernels, handlers={"count": 1})
    assert program.dynamic("count") is program
    histogram.program = program
    histogram.run()
    histogram.check()


def test_the_messages_memory_is_given_back(session):
    program = km.Program("p", KERNELS / "histogram").dynamic(1)
    for _ in range(13):  # more than L1 could hold
        session.load(program).stop()
    session.tensor(np.zeros((120, 360_000), np.uint32), "uint32", shard_grid=session.grid)
    with pytest.raises(ValueError, match="no room for the messages' queues in L1"):
        session.load(program)


@pytest.mark.parametrize(
    ("handlers", "options", "says"),
    [
        ((), {}, "one to four"),
        ((1, 2, 3, 4, 5), {}, "one to four"),
        ((1, 1), {}, "twice"),
        ((240,), {}, "1 to 239"),
        ((1,), {"message_bytes": 96}, "64, 128, 192 or 256"),
        ((1,), {"max_live": 117}, "at least 118"),
        ((1,), {"max_live": 65537}, "at most queue_messages"),
        ((1,), {"queue_messages": 100_000}, "power of two"),
        ((1,), {"queue_messages": 2**23}, "DRAM"),
        ((1,), {"counters": 0}, "1 to 4"),
        ((1,), {"counters": 5}, "1 to 4"),
        ((1,), {"bins": "many"}, "bins"),
    ],
)
def test_bad_options_are_refused(handlers, options, says):
    with pytest.raises(ValueError, match=says):
        km.Program("p", "kernels").dynamic(*handlers, **options)


def test_a_group_needs_a_rank_besides_its_counters(session):
    run = session.load(km.Program("p", KERNELS / "histogram").dynamic(1))
    with pytest.raises(ValueError, match="counter cores"):
        run.submit(1, (0, 2), exclusive=True)
    with pytest.raises(ValueError, match="counter cores"):
        run.submit_many(1, 0, [3, 2])
    assert run.drain() == 0


def test_messages_need_a_dynamic_program(bench):
    with pytest.raises(km.ProgramError, match=r"program\.dynamic"):
        bench.load(compute=HEADER + "km::Messages m(compute, command);")


def test_work_for_math_is_noticed_when_an_edit_adds_it(bench):
    body = """
        km::Messages m(compute, command);
        m.send(0, message);
        while (km::Packet packet = m.next()) {
            out[COMPILE_FOR_TRISC] = 1;
            m.consume();
            m.done(packet);
        }
        // %s
        """
    body %= uuid.uuid4()  # no cache has this kernel
    edits = "", "MATH((km::spin(1)));"
    assert [served(bench, body + edit, (0, 3))[0].sum() for edit in edits] == [1, 3]
