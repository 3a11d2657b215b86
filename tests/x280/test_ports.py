"""Tells, asks and the pull."""

import numpy as np
import pytest

import komorebi as km

OK, STOPPED, LATE, NONE, BAD = 0, 2, 3, 4, 5
NOBODY = 2**32 - 1
ONE = {0: (1, 0)}
MESSAGES = "kmx_msg m, n;"


@pytest.mark.parametrize("clusters", [[2], [1, 3], [1, 2, 3]])
def test_by_default_the_x280_cores_share_the_grid_in_order(x280, clusters):
    main = """int8_t* owners = kmx_region(0, 0);
        for (int c = 0; c < kmx_port_cores(); ++c) owners[c] = kmx_port_owner(c);"""
    x280.words(main, clusters=clusters, serve=None)
    servers = [(cluster, core) for cluster in clusters for core in range(4)]
    for cluster, thread in x280.run.threads.items():
        expected = [servers[core * len(servers) // 120] for core in range(120)]
        owners = [core if its == cluster else -1 for its, core in expected]
        assert thread.read("data").view(np.int8)[:120].tolist() == owners


def test_bad_ports_are_refused(x280):
    for bad in ({"serve": {}}, {"noc": 2}):
        with pytest.raises(ValueError, match=r"serve|noc"):
            x280.program("").ports(**bad)
    with pytest.raises(ValueError, match="already"):
        x280.program("", serve=None).ports()
    for serve in ({120: (1, 0)}, {0: (2, 0)}, {0: (1, 4)}, {0: 1}):
        program = x280.program("", serve=serve)
        with pytest.raises(ValueError, match="serve"):
            x280.session.load(program)
    program = km.Program("p", {"writer": x280.folder / "writer.cpp"})
    program.ports()
    with pytest.raises(ValueError, match="no thread"):
        x280.session.load(program)


def test_only_the_server_may_use_a_port(x280):
    main = """kmx_msg m;
        RESULT(kmx_port_cores(), kmx_port_owner(1), kmx_port_owner(2), kmx_port_owner(-1),
               kmx_port_tell(1, 0, 0, 0), kmx_port_told(2, &m), kmx_port_asked(200, &m),
               kmx_port_answer(0, 0, 0, 0, 0), kmx_port_told(0, &m), kmx_port_open());"""
    words = x280.words(main, serve={0: (1, 0), 1: (1, 3)})
    assert words == [120, 3, NOBODY, NOBODY, BAD, BAD, BAD, BAD, NONE, 0]
    assert x280.words("RESULT(kmx_port_cores(), kmx_port_run(0, 0, 0, 0));") == [0, BAD]


def test_a_cell_keeps_its_newest_tell_from_one_command_to_the_next(x280):
    writer = """
        const bool told = port.told(message);
        if (told) role.result(message.sequence * 1000 + message.w[0] + message.w[1] + message.w[2]);
        if (told) port.tell(1, 1, 1), port.tell(4, 5, port.served());"""
    main = """
        kmx_port_tell(0, 9, 9, 9);
        kmx_port_tell(0, 100, 20, 3);
        RESULT(RUN(1), RUN(1), kmx_port_told(0, &m), m.seq, m.w[0], m.w[1], m.w[2],
               kmx_port_told(0, &n));"""
    assert x280.words(MESSAGES + main, writer=writer, serve=ONE) == [2123, 0, OK, 2, 4, 5, 1, NONE]


def test_an_ask_stays_until_it_is_answered(x280):
    writer = """
        if (km::handler(command) == 1) role.result(port.ask(7, 8, 9));
        else role.result(port.answered(1, message) ? message.w[2] : 0);"""
    main = """
        RESULT(RUN(1), kmx_port_asked(0, &m), kmx_port_asked(0, &n), n.w[2], RUN(2),
               kmx_port_answer(0, m.sequence, 0, 0, 42), kmx_port_asked(0, &n), RUN(2));"""
    assert x280.words(MESSAGES + main, writer=writer, serve=ONE) == [1, OK, OK, 9, 0, OK, NONE, 42]


def test_a_kernel_that_polls_for_a_late_tell_gets_it(x280):
    main = """kmx_event e; uint32_t h;
        kmx_submit(COMMAND(1, KM_FLAG_RESULT, 0, 1), &h);
        PAUSE(900000);
        kmx_port_tell(0, 6, 0, 0);
        kmx_wait(h, -1, &e);
        RESULT(e.ticks);"""
    writer = "while (!port.told(message)) {} role.result(message.w[0]);"
    assert x280.words(main, writer=writer, serve=ONE) == [6]


def test_a_thread_serves_the_hosts_commands(x280):
    main = """kmx_msg m;
        while (!kmx_stop_requested()) {
            if (kmx_port_asked(0, &m) == KMX_OK) kmx_port_answer(0, m.seq, 2 * m.w[0], 0, 0);
        }"""
    writer = "port.call(command.a0, 0, 0, message); role.result(message.w[0]);"
    run = x280.load(main, writer=writer, serve=ONE)
    assert [run.wait(run.submit(1, (0, 1), [n], result=True)).result for n in (3, 4)] == [6, 8]
    run.stop()
    assert (run.thread_result(1).state, x280.log) == ("done", [])


@pytest.mark.parametrize(
    "loop",
    [
        "while (kmx_port_open()) for (int c = 0; c < 120; ++c) look(c);",
        "do for (int c = 119; c >= 0; --c) look(c); while (kmx_port_open());",
        "for (int c = 0; kmx_port_open(); c = (c + 1) % 120) look(c);",
    ],
)
@pytest.mark.parametrize("serve", [None, dict.fromkeys(range(120), (2, 3))], ids=["all", "one"])
def test_a_serving_loop_sees_every_last_tell(x280, loop, serve):
    main = f"""
        static void look(int c) {{
            kmx_msg m;
            if (kmx_port_told(c, &m) == KMX_OK) ++((uint8_t*)kmx_region(0, 0))[c];
        }}
        static void serve(int cluster, int own, uint64_t arg) {{ {loop} }}
        ---
        FOLLOW;
        kmx_event e;
        for (int i = 0; i < 3; ++i)
            kmx_port_run(COMMAND(1, 0, 0, 120, .a0 = i * 5000000), serve, 0, &e);"""
    writer = "km::spin(command.a0 + role.me() * 37 % 120); port.tell(0, 0, 0);"
    x280.words(main, writer=writer, serve=serve, clusters=[1, 2], options={"seed": 5})
    assert (sum(thread.read("data") for thread in x280.run.threads.values())[:120] == 3).all()


IDLE_SERVE = """
    static void idle(int cluster, int own, uint64_t arg) { while (kmx_port_open()) {} }
    ---
    FOLLOW;
    kmx_event e = {.kind = 77};
    RESULT(kmx_port_run(COMMAND(1, 0, 0, 1, .a0 = 1300000000), idle, 0, &e), e.kind);"""


def test_twelve_cores_wait_out_a_long_command(x280):
    writer = "for (int i = 0; i < 50; ++i) km::spin(command.a0);"
    given = {"clusters": [1, 2, 3], "deadline": 60, "options": {"deadline": 60}}
    assert x280.words(IDLE_SERVE, writer=writer, serve=None, **given) == [OK, 0]


@pytest.mark.parametrize(
    ("deadline", "timeout", "ran", "error", "words"),
    [
        (10, 5, True, "none", [OK, 1]),
        (0.5, 5, True, "late", [LATE, 77]),
        (10, 0.5, False, "stopped", [STOPPED, 77]),
    ],
)
def test_a_port_run_ends_at_a_timeout_a_deadline_or_a_stop(
    x280, deadline, timeout, ran, error, words
):
    writer = "return port.call(0, 0, 0, message);"
    run = x280.load(IDLE_SERVE, writer=writer, serve=None, clusters=[1, 2], deadline=deadline)
    result = run.thread_result(timeout)
    assert (result.ran, result.error, result.words) == (ran, error, words)
    run.stop()
    assert {finding.file for finding in run.findings} == {"thread.c", "writer.cpp"}
    assert len(x280.log) == 2


# Tells a hash of the ranges that it got, and how many units those were.
PULLER = """
    uint32_t first, hash = 0, units = 0;
    while (const uint32_t length = port.next(first)) hash = hash * 31 + first + 1, units += length;
    return !port.pull_gave_up() && port.tell(hash, units, 0);"""
PULL = """
    static uint32_t backwards(int core, uint32_t index, uint64_t last) {
        return core == 0 && index <= last ? last - index : KMX_PULL_NONE;
    }
    static void keep(int cluster, int own, uint64_t unused) {
        kmx_msg m;
        for (int c = 0; c < 2; ++c)
            if (kmx_port_told(c, &m) == KMX_OK) ((kmx_msg*)kmx_region(0, 0))[c] = m;
    }
    ---
    FOLLOW;
    kmx_event e;
    kmx_pull pull = {WORD(0), WORD(1), WORD(2), WORD(3), WORD(4) ? backwards : 0, WORD(4)};
    kmx_pull_run(COMMAND(1, 0, 0, 2), &pull, &e);
    RESULT(kmx_pull_run(COMMAND(1, 0, 0, 2), &pull, &e));
    kmx_parallel_all(keep, 0);"""


def pull(x280, units, per, mode=0, log=512 * 9, log_id=1, last=0):
    """The second of two pulls by cores 0 and 1, which two clusters serve."""
    [status] = x280.words(
        PULL,
        writer=PULLER,
        clusters=[2, 3],
        serve={0: (2, 1), 1: (3, 0)},
        regions={"told": 32, "log": log},
        words=[units, per, mode, log_id, last],
    )
    told = sum(thread.read("told").view(np.uint32) for thread in x280.run.threads.values())
    return status, [tuple(row[1:3]) for row in told.reshape(2, 4).tolist()]


def got(units, *firsts):
    return sum((first + 1) * 31**age for age, first in enumerate(firsts[::-1])), units


def test_clusters_deal_alternate_ranges_and_the_last_is_short(x280):
    assert pull(x280, 43, 10, log_id=9) == (OK, [got(23, 0, 20, 40), got(20, 10, 30)])
    assert pull(x280, 0, 10) == (OK, [got(0), got(0)])
    assert pull(x280, 2**32 - 1, 2**32 - 2) == (OK, [got(2**32 - 2, 0), got(1, 2**32 - 2)])


def test_a_pick_is_logged_and_a_log_is_replayed(x280):
    assert pull(x280, 25, 10, mode=1, last=2) == (OK, [got(25, 20, 10, 0), got(0)])
    log = x280.run.thread.read("log").view(np.uint32)
    assert (log[:2].tolist(), log[128:132].tolist()) == ([3, 0], [2, 1, 0, 0])
    log[1], log[128 + 8] = 1, 1
    assert pull(x280, 25, 10, mode=2, log=log, last=1) == (OK, [got(25, 20, 10, 0), got(10, 10)])


@pytest.mark.parametrize(
    "given", [{"per": 0}, {"mode": 3}, {"log": 1023}, {"mode": 2, "log_id": 2}], ids=str
)
def test_a_bad_pull_does_not_run(x280, given):
    assert pull(x280, **{"units": 9, "per": 1, "mode": 1, **given}) == (BAD, [got(0), got(0)])


def test_a_log_that_overflows_is_bad_after_the_run(x280):
    assert pull(x280, 3, 1, mode=1, log=1024) == (BAD, [got(2, 0, 2), got(1, 1)])
