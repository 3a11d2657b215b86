"""Commands, groups, results and their order."""

import time

import pytest

import komorebi as km

LONG = 120  # seconds: a simulator is slow
ECHO = "writer.result(command.a0 + command.a9 + 1000 * writer.me());"
SPIN = "km::spin(command.a0); writer.result(command.sequence);"


def test_the_leader_answers_with_its_result(bench):
    run = bench.load(reader="", writer=ECHO, compute="")
    words = [7, *[0] * 8, 2]
    groups = [(0, 1), (10, 5), (119, 1), (0, 120)]
    handles = [run.submit(1, group, words, result=True) for group in groups]
    silent = run.submit(1, (3, 2), words)
    events = run.wait(handles, LONG)
    assert handles == [1, 2, 3, 4]
    assert [event.result for event in events] == [9, 10_009, 119_009, 9]
    assert [event.auxiliary for event in events] == [0, 10, 119, 0]
    assert run.wait(silent, LONG).result is None
    assert run.stop(LONG) == {"status": "ok", "submitted": 5, "completed": 5}
    assert [core["reset"] for core in run.state()[:5]] == [2, 1, 1, 2, 2]


def test_kernels_see_the_handler_flags_and_group(bench):
    run = bench.load(writer="writer.result(command.a0 ? command.group : command.hdr);")
    assert run.wait(run.submit(239, (5, 3), exclusive=True, result=True), LONG).result == 0x6EF
    assert run.wait(run.submit(0, (5, 3), [1], result=True), LONG).result == 0x3_0005


def test_state_persists_over_more_commands_than_a_mailbox_holds(bench):
    writer = "uint32_t total;\n---\ntotal = total * 3 + command.a0; writer.result(total);"
    run = bench.load({"depth": 64}, writer=writer)
    events = run.wait([run.submit(1, (0, 1), [n], result=True) for n in range(150)], LONG)
    total, expected = 0, []
    for n in range(150):
        total = (total * 3 + n) % 2**32
        expected.append(total)
    assert [event.result for event in events] == expected


def test_each_core_gets_its_own_arguments(bench):
    run = bench.load(
        writer="writer.result(writer.arg(0) + get_compile_time_arg_val(0) + EXTRA);",
        args=lambda core: ([], [core * 10], []),
        compile_args={"writer": [3]},
        defines={"EXTRA": "(2 + 2)"},
    )
    assert run.wait(run.submit(1, (37, 1), result=True), LONG).result == 377


def test_times_are_the_cards_and_include_waiting_behind_others(bench):
    run = bench.load(writer=SPIN)
    first, second = run.wait([run.submit(1, (0, 1), [13_500]) for _ in range(2)], LONG)
    assert 10 <= first.microseconds < second.microseconds
    assert second.microseconds > 18


@pytest.mark.parametrize(("depth", "order"), [(1, [0, 1]), (2, [1, 0])])
def test_depth_limits_the_commands_in_flight(bench, depth, order):
    run = bench.load({"depth": depth}, writer=SPIN)
    handles = [run.submit(1, (0, 1), [30_000]), run.submit(1, (1, 1), [0])]
    run.wait(handles, LONG)
    ends = [run.trace().command(handle)[core]["completed"] for core, handle in enumerate(handles)]
    assert sorted([0, 1], key=ends.__getitem__) == order


@pytest.mark.parametrize("exclusive", [False, True])
def test_an_exclusive_command_waits_for_those_that_share_a_core(bench, exclusive):
    run = bench.load(writer="if (writer.me() == 0) km::spin(command.a0);")
    slow = run.submit(1, (0, 2), [30_000])
    later = run.submit(1, (1, 2), exclusive=exclusive)
    behind = run.submit(1, (9, 1))
    run.drain(LONG)
    assert (run.trace().lead(slow, later) < 0) == exclusive
    assert (run.trace().lead(slow, behind) < 0) == exclusive


def test_a_queued_command_gets_the_lowest_free_cores(bench):
    run = bench.load(writer=SPIN)
    run.submit(1, (1, 2), [20_000])
    queued = run.submit(1, 3, queued=True)
    assert run.wait(queued, LONG).auxiliary == 3
    assert (run.group(queued), run.sequence(queued)) == ((3, 3), 2)


def test_a_wait_that_times_out_can_be_repeated(bench):
    writer = """
        volatile uint32_t* flag = km::l1(get_semaphore(0));
        for (volatile uint32_t step = 0; step < command.a0; step = step + 1) {}
        writer.result(5 + *flag);
    """
    run = bench.load(writer=writer, semaphores=[2])
    handles = [run.submit(1, (0, 1), [0], result=True) for _ in range(100)]
    with pytest.raises(km.WaitTimeout) as caught:
        run.wait(handles, timeout=1e-6)
    assert handles[-1] in caught.value.pending
    assert {event.result for event in run.wait(handles, LONG)} == {7}


def test_inspect_shows_waits_and_full_buffers_while_a_command_runs(bench):
    reader = """
        if (reader.me() == 1) noc_semaphore_inc(on_core(0, get_semaphore(0)), 1);
        if (reader.me() == 1) return noc_async_atomic_barrier();
        for (int page = 0; page < 3; ++page) {
            if (!reader.reserve(1, 1)) return;
            cb_push_back(1, 1);
        }
    """
    writer = """
        if (writer.me() == 1) return true;
        noc_semaphore_wait(semaphore(0), 1);
        for (int page = 0; page < 3; ++page) {
            if (!writer.wait_front(1, 1)) return false;
            cb_pop_front(1, 1);
        }
    """
    options = {"deadline": 0, "wait": 0}
    run = bench.load(options, reader=reader, writer=writer, semaphores=[0])
    stuck = run.submit(1, (0, 1))
    end = time.monotonic() + LONG
    while run.inspect((0, 1))[0]["live"]["reader"]["where"] != "room":
        assert time.monotonic() < end
    core, idle = run.inspect((0, 2))
    assert core["card"] == bench.backend
    assert core["live"]["reader"] == {"where": "room", "buffer": 1, "sequence": 1}
    assert core["live"]["writer"]["where"] == "semaphore"
    assert core["buffers"] == {0: {"full": 0, "pages": 2}, 1: {"full": 2, "pages": 2}}
    assert idle["live"]["writer"]["where"] == "command"

    run.wait([stuck, run.submit(1, (1, 1))], LONG)
    assert run.inspect((0, 1))[0]["buffers"][1]["full"] == 0


def test_an_edited_header_is_built_again(bench):
    for value in (1, 2):
        (bench.folder / "value.h").write_text(f"constexpr uint32_t kValue = {value};")
        run = bench.load(writer='#include "value.h"\n---\nwriter.result(kValue);')
        assert run.wait(run.submit(1, (0, 1), result=True), LONG).result == value
    assert bench.log == ["Stopped the run of 'test', which was still loaded."]
