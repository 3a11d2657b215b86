import signal
import threading

import numpy as np
import pytest

import komorebi as km

# a0 cycles of work for each rank, and the sum of a1 and a2 for a result.
WORK = """
    km::spin(command.a0 * (1 + writer.me() - km::first(command)));
    writer.result(command.a1 + command.a2 + 1000 * km::handler(command));"""
COUNT = "for (volatile uint32_t i = 0; i < command.a0; i = i + 1) {}"
MILLISECOND = 1_350_000


@pytest.fixture
def run(bench):
    return bench.load(writer=WORK, handlers={"add": 1})


def test_results_come_in_the_order_asked_for(run):
    handles = [run.submit("add", (core, 1), [0, core, 1.9], result=True) for core in range(50)]
    assert handles == list(range(1, 51))
    events = run.wait(handles[::-1])
    assert [event.result for event in events] == [1001 + core for core in reversed(range(50))]
    assert [event.auxiliary for event in events] == list(reversed(range(50)))
    assert {event.kind for event in events} == {"done"}
    with pytest.raises(km.KomorebiError, match="waited for already"):
        run.wait(1)


def test_handler_zero_runs_and_a_result_is_optional(run):
    assert run.wait(run.submit(0, args=np.array([0, 7]), result=True)).result == 7
    event = run.wait(run.submit(np.int64(239), [np.uint8(3), 2]))
    assert event.result is None
    assert event.us == event.microseconds == pytest.approx(event.ticks / 50, abs=0.02)


def test_only_the_leader_answers_and_locals_persist(bench):
    run = bench.load(
        writer="""
            #include "komorebi/device/km_worker.hpp"
            void kernel_main() {
                km::Writer writer;
                uint32_t seen = 0;
                writer.run([&](const km_command_t& command) {
                    if (++seen < 3) writer.result(writer.me() * 100 + seen);
                    return true;
                });
            }"""
    )
    groups = [(5, 3), (6, 20), (7, 1), (0, 120)]
    events = run.wait([run.submit(1, group, result=True) for group in groups])
    assert [event.result for event in events] == [501, 602, 0, 1]


def test_a_commands_time_includes_those_issued_before_it(run):
    events = run.wait([run.submit(1, (0, 1), [MILLISECOND]) for _ in range(6)])
    assert [round(event.us / 1000, 1) for event in events] == [1, 2, 3, 4, 4, 4]


def test_a_group_takes_as_long_as_its_slowest_core(run):
    times = [run.wait(run.submit(1, (10, count), [MILLISECOND])).us for count in (1, 4, 12)]
    assert np.round(np.array(times) / 1000, 1).tolist() == [1, 4, 12]


@pytest.mark.parametrize(
    ("second", "exclusive", "overlap"),
    [((4, 4), False, True), ((4, 4), True, True), ((0, 2), False, True), ((0, 2), True, False)],
)
def test_exclusive_waits_only_for_shared_cores(run, second, exclusive, overlap):
    first = run.submit(1, (0, 4), [10_000])
    later = run.submit(1, second, [10_000], exclusive=exclusive)
    behind = run.submit(1, (100, 1))
    run.stop()
    trace = run.trace()
    assert (trace.lead(first, later) > 0) == overlap
    assert (trace.lead(first, behind) > 0) == overlap
    assert list(trace.phases(first)) == [0, 1, 2, 3]


def test_queued_commands_find_free_cores(run):
    run.submit(1, (2, 100), [10_000])
    handles = [run.submit(1, count, [10_000], queued=True) for count in (3, 2, 120)]
    run.drain()
    assert [run.group(handle) for handle in handles] == [(102, 3), (0, 2), (0, 120)]
    assert [run.sequence(handle) for handle in handles] == [2, 3, 4]


def test_the_sixty_fifth_queued_command_is_rejected(run):
    run.submit(1, args=[10_000])
    handles = [run.submit(1, 120, queued=True) for _ in range(65)]
    with pytest.raises(km.CommandRejected) as caught:
        run.wait(handles)
    assert (caught.value.handle, caught.value.reason, caught.value.reason_name) == (66, 9, "queue")
    assert len(run.wait(handles[:-1])) == 64


def test_submit_many_sends_all_or_nothing(run):
    with pytest.raises(ValueError, match="ends at core 120"):
        run.submit_many("add", [0, 119], 2)
    handles = run.submit_many("add", np.arange(3), 1, [[90_000], [0], [50_000]])
    assert handles == range(1, 4)
    assert run.wait_any(handles).handle == 2
    assert run.drain() == 2
    assert run.event(1).kind == "done"
    assert run.stop() == {"status": "ok", "submitted": 3, "completed": 3}


def test_a_wait_that_times_out_can_be_repeated(bench):
    run = bench.load(writer=COUNT + "writer.result(5);")
    slow = run.submit(1, (0, 1), [20_000_000], result=True)
    quick = run.submit(1, (1, 1))
    run.wait(quick)
    with pytest.raises(
        km.WaitTimeout, match=r"writer is running at writer.cpp:\d+ \(core 0\)"
    ) as caught:
        run.wait(slow, timeout=0)
    assert caught.value.pending == [slow]
    assert run.inspect((0, 2))[1]["live"]["writer"]["where"] == "command"
    assert run.wait(slow, timeout=None).result == 5


def test_a_missed_deadline_ends_the_run_and_can_be_inspected(bench):
    run = bench.load(
        options={"deadline": 0.01},
        reader=COUNT,
        writer="if (!writer.wait_front(0, command.a1)) return false;",
    )
    fine = run.submit(1, (0, 1))
    late = run.submit(1, (3, 2), [2**32 - 1, 1])
    with pytest.raises(km.CommandTimeout) as caught:
        run.wait(late)
    error = caught.value
    assert (error.handle, error.sequence, error.group, error.cores) == (2, 2, (3, 2), [3, 4])
    assert error.given_up[4] == {"writer": {"code": "deadline", "where": "data"}}
    assert run.state()[3]["writer"]["code"] == "deadline"
    assert run.event(late).kind == "timeout"
    assert run.wait(fine).kind == "done"
    with pytest.raises(km.KomorebiError, match="is over: it failed"):
        run.submit(1)
    assert run.stop()["status"] == "timeout"
    assert bench.command(writer=WORK)[1].result == 1000


def test_a_wait_limit_comes_before_the_deadline(bench):
    run = bench.load(
        options={"wait": 0.001},
        reader="km::spin(2 * 1350000); if (reader.reserve(0, 1)) cb_push_back(0, 1);",
        writer="if (!writer.wait_front(0, 1, command.a0)) return false; cb_pop_front(0, 1);",
    )
    run.wait(run.submit(1, (0, 1), [3]))
    with pytest.raises(km.CommandTimeout, match="wait reached its limit") as caught:
        run.wait(run.submit(1, (0, 1), [1]))
    assert caught.value.given_up[0]["writer"]["code"] == "timeout"


def test_an_idle_core_gives_up(bench):
    run = bench.load(options={"idle": 0.001}, writer=WORK)
    run.wait(run.submit(1, (0, 1), [2 * MILLISECOND]))
    with pytest.raises(km.CommandTimeout, match="idle limit"):
        run.wait(run.submit(1, (1, 1)))


def test_a_fault_that_nobody_waited_for_is_raised_by_stop(bench):
    run = bench.load(reader="*km::l1(command.a0) = 1;")
    run.submit(1, (7, 2))
    with pytest.raises(km.KernelFault) as caught:
        run.stop()
    assert caught.value.cores == [7, 8]


def test_kernels_that_will_not_stop(bench):
    run = bench.load(
        reader="""
            #include "komorebi/device/km_worker.hpp"
            void kernel_main() {
                km::Reader().run([](const km_command_t&) {});
                cb_wait_front(0, 1);
            }"""
    )
    with pytest.raises(km.GridTimeout, match=r"reader\.cpp:5"):
        run.stop()


def test_ctrl_c_interrupts_and_the_next_load_works(bench):
    run = bench.load(
        options={"deadline": 0}, reader="for (volatile uint32_t i = 1; i; i = i + 2) {}"
    )
    handle = run.submit(1)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        run.wait(handle, timeout=60)
    assert bench.command(writer=WORK)[1].result == 1000
    assert bench.log == [
        "Stopped the run of 'test', which was still loaded; 1 of its commands had not completed."
    ]
    with pytest.raises(km.KomorebiError, match="another program was loaded"):
        run.wait(handle)


def test_loading_again_completes_what_was_submitted(bench):
    first = bench.load(writer=WORK)
    handle = first.submit(2, result=True)
    bench.load(writer=WORK)
    assert bench.log == ["Stopped the run of 'test', which was still loaded."]
    assert first.wait(handle).result == 2000
