"""What reaches the card, and what the rehearsal keeps from it."""

import pytest

import komorebi as km
from komorebi._attached import rehearsal
from komorebi_widgets import BufferView, CardView, Timeline
from support.bench import WARNED_AT_2

# By a0: 2 corrupts, 3 waits for what only 4 sends, 5 never ends, and 8 can hang silicon.
WRITER = """
    if (command.a0 == 2) *km::l1(0) = 1;
    if (command.a0 == 3) noc_semaphore_wait(semaphore(0), 1);
    if (command.a0 == 4) {
        noc_semaphore_inc(on_core(0, get_semaphore(0)), 1);
        noc_async_atomic_barrier();
    }
    if (command.a0 == 5) for (volatile uint32_t step = 0;; step = step + 1) {}
    if (command.a0 == 8) {
        noc_async_write(get_semaphore(0), target.get_noc_addr(0), command.a1);
        noc_async_write_barrier();
    }
"""


def load(bench, **options):
    return bench.load(options, writer=WRITER, semaphores=[0])


def test_results_are_the_cards_and_the_trace_is_the_rehearsals(pretence, tmp_path):
    run = load(pretence.bench())
    handle = run.submit(1, (0, 1), [1], result=True)
    assert run.wait(handle).result == 1001
    assert run.inspect((0, 1))[0]["card"] == "tenstorrent"
    run.trace().save(tmp_path / "trace")
    trace = km.Trace.load(tmp_path / "trace")
    assert (trace.card, trace.rehearsal, list(trace.command(handle))) == ("virtual", True, [0])
    for view in (BufferView, CardView, Timeline):
        assert "(virtual card, in rehearsal)" in repr(view(run))


def test_a_profile_is_the_rehearsals_and_is_refused_without_one(pretence):
    bench = pretence.bench()
    run, _ = bench.command(words=[1], writer=WRITER, semaphores=[0])
    assert (run.profile().rehearsal, {row.cpu for row in run.profile()}) == (True, {"writer"})
    assert "in rehearsal" in repr(run.profile())
    run, _ = bench.command(words=[1], options={"rehearse": False}, writer=WRITER, semaphores=[0])
    with pytest.raises(km.KomorebiError, match="had none"):
        run.profile()


@pytest.mark.parametrize(("a0", "error"), [(2, km.KernelFault), (3, km.CommandTimeout)])
def test_a_mistake_never_reaches_the_card(pretence, a0, error):
    bench = pretence.bench()
    run = load(bench, depth=1)
    handles = [run.submit(1, (0, 1), [word]) for word in (1, a0, 6)]
    with pytest.raises(error, match="found in the rehearsal, on the virtual card") as caught:
        run.wait(handles)
    assert f"command.a0 == {a0}" in caught.value.findings[0].where.text
    assert pretence.commands() == [1]
    assert run.state()[0]["card"] == "virtual"
    assert bench.command(words=[7], writer=WRITER, semaphores=[0])[1].result == 1007
    assert len(pretence.journal("open")) == 1


def test_a_warning_that_would_hang_silicon_is_held_back(pretence):
    bench = pretence.bench()
    run = load(bench, depth=1)
    handles = [run.submit(1, (0, 1), [word]) for word in (1, 8, 6)]
    with pytest.raises(km.KernelFault, match=r"only a warning.*held back") as caught:
        run.wait(handles)
    (finding,) = caught.value.findings
    assert (finding.rule, finding.severity, caught.value.cores) == ("zero-length", "error", [0])
    assert pretence.commands() == [1]
    assert bench.log == []


@pytest.mark.parametrize("start", ["launch", "command"])
def test_a_kernel_that_would_not_build_is_never_launched(pretence, start):
    with pytest.raises(km.KernelFault, match=r"(?s)stopped a kernel.*dynamic-initialiser"):
        getattr(pretence.bench(), start)(writer="static volatile uint32_t column = me_;")
    assert pretence.journal("launch") == []


def test_checks_warn_lets_such_a_warning_through(pretence):
    run = load(pretence.bench(), checks="warn")
    run.wait(run.submit(1, (0, 1), [8]))
    assert pretence.commands() == [8]
    assert [(one.rule, one.severity) for one in run.findings] == [("zero-length", "warning")]


def test_another_warning_holds_nothing_back(pretence):
    run, event = pretence.bench().command(writer="*semaphore(9) = 1;", semaphores=[])
    assert event.result == 1000
    assert [one.rule for one in run.findings] == ["undeclared-semaphore"]


def test_a_mistake_before_any_command_launches_nothing(pretence):
    bench = pretence.bench()
    writer = "void kernel_main() { *(volatile uint32_t*)0 = 1; }"
    with pytest.raises(km.KernelFault):
        bench.launch(writer=writer)
    with pytest.raises(km.KernelFault):
        bench.command(writer=writer)
    assert pretence.journal("launch") == []


def test_a_command_may_wait_for_one_that_is_yet_to_be_submitted(pretence):
    run = load(pretence.bench())
    waits = run.submit(1, (0, 1), [3])
    run.wait(run.submit(1, (1, 1), [1]))
    run.wait([waits, run.submit(1, (1, 1), [4])])
    assert pretence.commands() == [3, 1, 4]


def test_a_slow_rehearsal_is_given_up_with_one_warning(pretence, monkeypatch):
    bench = pretence.bench()
    run = load(bench, deadline=0)
    monkeypatch.setattr(rehearsal, "LIMIT_SECONDS", 0.1)
    for a0 in (5, 2):
        assert run.wait(run.submit(1, (0, 1), [a0], result=True)).result == 1000 + a0
    (warning,) = bench.log
    assert "without a rehearsal, because the virtual card needed over 0.1 s" in warning
    assert run.trace().truncated


def test_a_call_that_the_virtual_card_lacks_is_left_to_the_card(pretence):
    bench = pretence.bench()
    _, event = bench.command(writer="InterleavedAddrGen<false> in_l1{0, 64};")
    assert event.result == 1000
    (warning,) = bench.log
    assert "without a rehearsal" in warning
    assert "not on the virtual card" in warning


def test_a_format_that_the_virtual_card_lacks_is_left_to_the_card_and_a_wrong_one_is_not(pretence):
    def add(format, page_bytes):
        compute = """#include "api/compute/eltwise_binary.h"\n---
            constexpr auto kReuse = EltwiseBinaryReuseDestType::DEST_TO_SRCA;
            compute_kernel_hw_startup(0, 0, 1); cb_wait_front(0, 1);
            add_reuse_dest_init<kReuse>(0);
            tile_regs_acquire();
            add_reuse_dest_tiles<kReuse>(0, 0, 0);"""
        buffers = [km.Buffer(index, format, page_bytes, 1) for index in (0, 1)]
        reader = "cb_reserve_back(0, 1); cb_push_back(0, 1);"
        return bench.command(reader=reader, compute=compute, writer="", buffers=buffers)[1]

    bench = pretence.bench()
    with pytest.raises(km.KernelFault, match="format-not-supported"):
        add("int32", 4096)
    assert pretence.commands() == []
    assert add("uint8", 1024).kind == "done"
    assert any("without a rehearsal" in line and "uint8" in line for line in bench.log)


def test_a_strict_rehearsal_holds_back_the_command_that_was_warned_of(pretence):
    bench = pretence.bench()
    run = bench.load({"checks": "strict", "depth": 1}, compute=WARNED_AT_2)
    with pytest.raises(km.KernelFault, match=r"(?s)strict.*in the rehearsal.*init-left-out"):
        run.wait([run.submit(1, (0, 1), [word]) for word in (1, 2, 3)])
    assert pretence.commands() == [1]
    assert bench.log == []


@pytest.mark.parametrize(("session", "run"), [({"rehearse": False}, {}), ({}, {"rehearse": False})])
def test_rehearsal_can_be_turned_off(pretence, session, run):
    run = load(pretence.bench(**session), **run)
    handle = run.submit(1, (0, 1), [2])
    run.wait(handle)
    assert (run.trace().card, list(run.trace().command(handle))) == ("tenstorrent", [0])
    with pytest.raises(ValueError, match="needs the trace of a rehearsal"):
        Timeline(run)
    for view in (BufferView, CardView):
        assert "(attached card; buffers need load(trace=N))" in repr(view(run))
