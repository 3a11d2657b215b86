"""Commands that a thread submits."""

import pytest

import komorebi as km

OK, FULL, STOPPED, LATE, NONE = range(5)
DONE, TIMEOUT, REJECTED, WAKE = 0, 1, 3, 0x12
EVENTS = "kmx_event e, f; uint32_t h, g;"
SLOW = "km::spin(command.a0);"


def test_a_command_carries_its_ten_words_and_brings_back_a_result(x280):
    main = """
        km_command_t c = {77, KM_FLAG_RESULT << 8, 5 | 3 << 16,
                          1, 77, 2, 3, 4, 77, 5, 6, 7, 77, 8, 9, 0};
        kmx_event e, f;
        uint32_t h, g;
        kmx_submit(&c, &h);
        c.hdr = 0;
        kmx_submit(&c, &g);
        RESULT(h, g, kmx_wait(g, AFTER(100), &f), kmx_wait(h, AFTER(100), &e), e.handle, e.kind,
               e.auxiliary, e.ticks, f.auxiliary, f.ticks, kmx_poll(&e));"""
    writer = """
        uint32_t digits = 0;
        for (int at = 0; at < 10; ++at) digits = digits * 10 + (&command.a0)[at];
        role.result(digits + role.me());"""
    *words, ticks, polled = x280.words(main, writer=writer)
    assert words == [1, 2, OK, OK, 1, DONE, 5 | 1 << 8, 1234567895, 5 | 2 << 8]
    assert 100 < ticks < 300
    assert polled == NONE


def test_the_host_and_a_thread_count_their_handles_apart(x280):
    main = EVENTS + "kmx_submit(COMMAND(1, 0, 0, 1), &h); RESULT(h, kmx_wait(h, AFTER(100), &e));"
    run = x280.load(main, writer="role.result(command.a0);")
    assert [run.wait(run.submit(1, (0, 1), [n], result=True)).handle for n in (1, 2)] == [1, 2]
    assert run.thread_result(10).words == [1, OK]
    assert run.stop()["completed"] == 2


def test_the_ring_has_16_slots_which_come_free_again(x280):
    main = """
        uint32_t h, taken = 0;
        while (kmx_submit(COMMAND(0, 0, taken, 1), &h) == KMX_OK) ++taken;
        while (kmx_submit(COMMAND(0, 0, 0, 1), &h) == KMX_FULL) {}
        RESULT(taken, h);"""
    assert x280.words(main, options={"depth": 32}) == [16, 17]
    assert len(x280.run.trace().select("complete")) == 17


@pytest.mark.parametrize(("flags", "first", "depth"), [("KM_FLAG_EXCLUSIVE", 0, 4), (0, 9, 1)])
def test_a_command_that_cannot_start_is_rejected_and_a_wake_follows(x280, flags, first, depth):
    main = f"""{EVENTS}
        kmx_submit(COMMAND(1, 0, 0, 2, .a0 = 100000), &h);
        kmx_submit(COMMAND(1, {flags}, {first}, 1), &g);
        kmx_wait(g, AFTER(1000), &e);
        do while (kmx_poll(&f) != KMX_OK) {{}} while (f.handle == h);
        RESULT(e.kind, e.auxiliary, f.kind, f.handle);"""
    assert x280.words(main, writer=SLOW, options={"depth": depth}) == [REJECTED, 11, WAKE, 0]


def test_a_queued_command_gets_free_cores(x280):
    main = f"""{EVENTS}
        kmx_submit(COMMAND(1, 0, 0, 7, .a0 = 100000), &h);
        kmx_submit(COMMAND(1, KM_FLAG_QUEUE, 0, 2), &g);
        kmx_wait(g, AFTER(1000), &e);
        RESULT(e.kind, e.auxiliary & 255);"""
    assert x280.words(main, writer=SLOW) == [DONE, 7]


def test_a_wait_sets_32_events_aside_and_loses_none(x280):
    main = f"""{EVENTS}
        for (int i = 0; i < 34; ++i) {{
            kmx_submit(COMMAND(1, 0, i, 1), &h);
            PAUSE(5);
        }}
        const int status = kmx_wait(h, AFTER(100), &e);
        uint32_t in_order = 0;
        while (kmx_poll(&e) == KMX_OK) in_order += e.handle == in_order + 1;
        RESULT(status, in_order);"""
    assert x280.words(main) == [FULL, 34]


def test_a_wait_can_be_late_and_then_succeed(x280):
    main = f"""{EVENTS}
        kmx_submit(COMMAND(1, 0, 0, 1, .a0 = 1350000), &h);
        const uint64_t start = kmx_time();
        RESULT(kmx_wait(h, AFTER(200), &e), (kmx_time() - start) / 50,
               kmx_wait(h, -1, &e), e.kind);"""
    result = x280.load(main, writer=SLOW).thread_result(10)
    assert (result.state, result.error, result.words) == ("failed", "late", [LATE, 200, OK, DONE])
    assert x280.log == []


@pytest.mark.parametrize("writer", ["return false;", "for (volatile int n = 0;; n = n + 1) {}"])
def test_a_thread_hears_of_a_timeout_and_goes_on(x280, writer):
    main = f"""{EVENTS}
        kmx_submit(COMMAND(1, 0, 0, 120), &h);
        const int status = kmx_wait(h, -1, &e);
        PAUSE(2000000);
        kmx_submit(COMMAND(1, 0, 0, 1), &g);
        kmx_wait(g, -1, &f);
        RESULT(status, e.kind, f.kind);"""
    run = x280.load(main, writer=writer, options={"deadline": 0.01})
    assert run.thread_results(10)[1].words == [OK, TIMEOUT, TIMEOUT]
    assert run.stop()["status"] == "timeout"
    [report] = x280.log
    assert "writer.cpp" in report
    assert "submitted the command here" in report
    with pytest.raises(km.KomorebiError, match="is over"):
        run.submit(1)


def test_a_timeout_that_no_thread_waited_for_is_raised_by_the_stop(x280):
    run = x280.load("kmx_submit(COMMAND(1, 0, 0, 1), 0);", writer="return false;")
    assert run.thread_result(10).state == "done"
    with pytest.raises(km.CommandTimeout, match="Command 1 of the thread on cluster 1"):
        run.stop()


def test_a_kernels_fault_ends_the_thread_too(x280):
    main = EVENTS + "kmx_submit(COMMAND(1, 0, 0, 1), &h); kmx_wait(h, -1, &e);"
    run = x280.load(main, writer="*km::l1(command.a0) = 1;")
    with pytest.raises(km.KernelFault, match="null-pointer"):
        run.thread_result(10)
    run.stop()
