"""What happens around a finding: its report, carrying on, seeds and the trace."""

import pytest

import komorebi as km

HASTY = """
    cb_reserve_back(0, 1);
    noc_async_read_page(0, source, get_write_ptr(0));
    writer.result(km::l1(get_write_ptr(0))[0]);  // <b>too soon</b>\x1b[2J
    noc_async_read_barrier();
    cb_push_back(0, 1);"""
COPY = """
    cb_reserve_back(0, 1);
    noc_async_read_page(0, source, get_write_ptr(0));
    noc_async_read_barrier();
    cb_push_back(0, 1);"""


def test_a_report_has_every_part(bench):
    with pytest.raises(km.KernelFault) as caught:
        bench.command(cores=120, writer=HASTY)
    (finding,) = caught.value.findings
    assert finding.cores == tuple(range(120))
    report = str(caught.value)
    for part in (
        f"writer.cpp:{finding.line} (writer, cores 0-119)",
        "| writer.result(km::l1(get_write_ptr(0))[0]);  // <b>too soon</b>",
        "| noc_async_read_page(0, source, get_write_ptr(0));",
        "On a real card:",
        "To fix it:",
        "Lesson 16",
    ):
        assert part in report
    assert "\x1b" not in report
    assert caught.value._render_traceback_() == [f"KernelFault: {report}"]


def test_warn_carries_on_with_stale_numbers_and_says_so_once(bench):
    run = bench.load({"checks": "warn"}, writer=HASTY + "cb_wait_front(0, 1); cb_pop_front(0, 1);")
    results = [run.wait(run.submit(1, (0, 2), result=True)).result for _ in range(3)]
    run.stop()
    assert results == [0, 0, 1]  # the third command finds what the first one read
    assert [(f.rule, f.severity, f.cores) for f in run.findings] == [
        ("no-read-barrier", "warning", (0, 1))
    ]
    assert bench.log == [str(run.findings[0])]


def test_warn_still_stops_where_the_hardware_would(bench):
    with pytest.raises(km.KernelFault, match="no memory"):
        bench.launch(options={"checks": "warn"}, reader="*km::l1(0x80000000) = 1;")
    with pytest.raises(km.CommandTimeout, match="replies that will never come"):
        bench.launch(
            cores=3,
            options={"checks": "warn"},
            reader="""
                if (me_ == 0) Semaphore<>(0).set_multicast(Noc(), 2, 2, 3, 2, 3);
                noc_async_write_barrier();""",
        )
    assert "num-dests" in bench.log[0]


def test_a_line_that_was_warned_of_can_still_be_fatal(bench):
    reader = "for (uint32_t at = 0x170000;; at += 4096) *km::l1(at) = 1;"
    with pytest.raises(km.KernelFault, match="no memory"):
        bench.launch(options={"checks": "warn"}, reader=reader)


def test_a_seed_changes_the_timing_reproducibly(bench):
    def times(seed):
        return (
            bench.command(4, options={"seed": seed}, reader=COPY)[0].trace().events["time"].tolist()
        )

    assert times(1) == times(1) != times(2)
    assert times(None) == times(None) != times(1)


@pytest.mark.parametrize(
    ("writer", "error"), [(HASTY, km.KernelFault), ("cb_wait_front(1, 1);", km.CommandTimeout)]
)
def test_the_trace_ends_at_the_fault(bench, writer, error):
    with pytest.raises(error) as caught:
        bench.command(writer=writer)
    trace = caught.value.trace
    last = trace.events[-1]
    assert trace.kinds[last["kind"]] == "fault"
    assert trace.sites[last["site"]] == caught.value.findings[0].where
    assert len(trace.select("take", cpu="writer")) == 1


def test_the_trace_keeps_pages_for_the_commands_asked_for(bench):
    run = bench.load({"trace": 1}, reader=COPY)
    run.wait([run.submit(1, (0, 1)) for _ in range(2)])
    trace = run.trace()
    ((row, pages),) = trace.contents.items()
    assert trace.kinds[trace.events[row]["kind"]] == "push"
    assert pages == bench.session.read(bench.source)[0][0].tobytes()


def test_a_late_fault_still_lists_every_core(bench):
    with pytest.raises(km.KernelFault) as caught:
        bench.launch(
            5,
            reader="km::spin(90000); __builtin_trap();",
            writer="km::spin(1000000); __builtin_trap();",
        )
    assert [(finding.cpu, finding.cores) for finding in caught.value.findings] == [
        ("reader", (0, 1, 2, 3, 4))
    ]
