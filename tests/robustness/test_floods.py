"""Kernels that by accident ask for all of the host's memory or time."""

import os
import sys
import threading
import time

import pytest

import komorebi as km
from support import children

MEGABYTES_TAKEN = """
    peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    from support.bench import Bench
    bench = Bench(pathlib.Path())
    program = bench.program(reader=%r, semaphores=[0])
    before = peak()
    try:
        bench.session.launch(program, 1, deadline=%r, timeout=None, checks="warn")
    except km.CommandTimeout:
        print(peak() - before >> 10)
"""
READ = "noc_async_read(%s, get_write_ptr(0), 4096);"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.skipif("KM_SANITIZED" in os.environ, reason="the sanitizer holds on to memory")
@pytest.mark.parametrize(
    ("reader", "seconds"),
    [
        ("for (;;) noc_semaphore_inc(on_core(1, get_semaphore(0)), 1);", 0.08),
        (READ % "get_noc_addr(0, 0, 0)" + "for (;;)" + READ % "source.get_noc_addr(0)", 0.05),
    ],
    ids=["increments", "reads"],
)
def test_endless_traffic_takes_little_more_than_a_full_trace(tmp_path, reader, seconds):
    child = children.start(MEGABYTES_TAKEN % (reader, seconds), tmp_path)
    assert 30 < int(children.output_of(child)) < 110


def test_a_branching_recursion_has_a_bounded_number_of_sites(bench):
    reader = """
        __attribute__((noinline)) void halve(int depth) {
            if (depth == 0) return cb_push_back(0, 1);
            halve(depth - 1);
            halve(depth - 1);
        }
        ---
        halve(17);"""
    launch = bench.launch(reader=reader, options={"checks": "warn", "timeout": None})
    trace = launch.trace()
    assert len(trace.sites) < 11_000 < 2**17 == len(pushes := trace.select("push"))
    assert "cb_push_back" in trace.sites[pushes["site"][-1]].text
    assert 0 < len(bench.log) < 5


def test_large_multicasts_leave_the_host_its_timeout(bench):
    reader = """
        const uint64_t all = get_noc_multicast_addr(1, 2, 14, 11, get_write_ptr(0));
        for (;;) noc_async_write_multicast(get_write_ptr(0), all, 1 << 18, 119);"""
    with pytest.raises(km.WaitTimeout) as caught:
        bench.launch(
            reader=reader, buffers=[km.Buffer(0, "uint32", 1 << 18, 1)], options={"timeout": 0}
        )
    # What was copied before the host looked at its clock.
    assert 0 < len(caught.value.trace.select("landed")) << 18 < 100 << 20


def test_long_prints_without_a_newline_are_capped(bench, capsys):
    with pytest.raises(km.CommandTimeout):
        bench.launch(
            reader=f'for (;;) DPRINT("{{}}{{:999}}", "{"x" * 999}", 1);',
            options={"deadline": 0.002, "timeout": None},
        )
    printed = capsys.readouterr().out
    assert printed.endswith("further DPRINTs are not shown]\n")
    assert len(printed) < 10 << 20


@pytest.mark.parametrize(
    ("above", "says"),
    [
        ('#include "reader.cpp"', "nested too deeply"),
        ("template <int N> int f() { return f<N + 1>(); } int x = f<0>();", "depth"),
        (
            "constexpr int f() { for (;;) {} return 1; } constexpr int x = f();",
            "constant expression",
        ),
        ("volatile char big[1 << 30]; int x = big[5];", "largest is `big`"),
        ("volatile char big[1 << 23] = {1}; int x = big[5];", "largest is `big`"),
        ("volatile char big[1 << 30] = {1}; int x = big[5];", "too large"),
        ('asm(".text; .zero 1 << 24");', "L1"),
        ('asm(".section .init_array; .zero 9000; .text");', "globals and constants take 9,0"),
    ],
    ids=range(8),
)
def test_a_source_that_asks_too_much_of_the_compiler(bench, above, says):
    with pytest.raises(km.ProgramError, match=says) as caught:
        bench.launch(reader=f"{above}\nvoid kernel_main() {{}}")
    assert len(str(caught.value)) < 5000


@pytest.mark.parametrize(
    ("limit", "lowered", "repeated", "says"),
    [
        ("_SECONDS", 1, "", "took over 1 s of processor time"),
        ("_MEMORY_BYTES", 400 << 20, "1,", "needed over"),
    ],
    ids=["time", "memory"],
)
def test_the_compiler_is_stopped_at_its_limits(bench, monkeypatch, limit, lowered, repeated, says):
    if repeated and sys.platform != "linux":
        pytest.skip("only Linux limits the compiler's memory")
    monkeypatch.setattr(f"komorebi._toolchain.native.{limit}", lowered)
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    source = f"#define M0 {repeated}\n{doubling}int x[] = {{M40}};\nvoid kernel_main() {{}}"
    with pytest.raises(km.ProgramError, match=says):
        bench.launch(reader=source)


def test_time_in_which_the_compiler_does_not_run_is_not_counted(bench, monkeypatch):
    """It waits for its header, a pipe, for longer than its limit."""
    monkeypatch.setattr("komorebi._toolchain.native._SECONDS", 1)
    os.mkfifo(pipe := bench.folder / "slow.h")

    def feed():
        with pipe.open("w") as header:
            time.sleep(1.5)
            header.write("void kernel_main() {}")

    threading.Thread(target=feed, daemon=True).start()
    (source := bench.folder / "reader.cpp").write_text('#include "slow.h"')
    bench.session.launch(km.Program("test", {"reader": source}), 1)
    monkeypatch.setattr("komorebi._toolchain.native._PATIENCE_SECONDS", 0.2)
    with pytest.raises(km.ProgramError, match="Try again when the machine is idle"):
        bench.session.launch(km.Program("test", {"reader": source}), 1)
