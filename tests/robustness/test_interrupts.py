"""Ctrl-C can come at any moment. Nothing is lost, and nothing is left running."""

import itertools
import signal
import sys
import time
from pathlib import Path

import pytest

import komorebi as km
from support import children


def interrupted(call, moment):
    """Whether Ctrl-C came in time: at that one of the calls and returns where Python looks."""
    moments = itertools.count()

    def profile(frame, event, argument):
        is_lock = "RLock" in repr(argument) if event == "c_return" else False
        if event in ("call", "c_return") and not is_lock and next(moments) == moment:
            raise KeyboardInterrupt

    try:
        sys.setprofile(profile)
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    return False


def test_no_moment_loses_a_commands_result(bench):
    run = bench.load(writer="writer.result(command.a0);")
    for moment in itertools.count():
        handles = [run.submit(1, (0, 2), [moment + n], result=True) for n in range(2)]
        came = interrupted(run.drain, moment)
        assert [event.result for event in run.wait(handles)] == [moment, moment + 1]
        if not came:
            break
    assert moment > 20
    assert run.stop()["completed"] == 2 * (moment + 1)


def test_no_moment_loses_a_fault(bench):
    program = bench.program(resident=True, writer="*reinterpret_cast<volatile int*>(0) = 1;")
    moment = 0
    for turn in itertools.count():
        run = bench.session.load(program)
        run.submit(1, (0, 1))
        try:
            interrupted(run.drain, moment := turn and moment + 1 + moment // 20)
        except km.KernelFault:
            if turn:
                break
        with pytest.raises(km.KernelFault, match=r"writer\.cpp:\d+"):
            run.drain()
    assert moment > 20


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cwd").readlink() == folder:
                found.append((process / "comm").read_text().strip())
        except OSError:
            continue
    return found


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("role", ["kernel", "thread"])
def test_during_a_compile(tmp_path, role):
    # A macro that doubles forty times.
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    for name in ("slow.cpp", "slow.c"):
        (tmp_path / name).write_text(f"#define M0\n{doubling}M40\n")
    (tmp_path / "quick.cpp").write_text("void kernel_main() {}")
    (tmp_path / "scratch").mkdir()
    script = f"""
        session = km.Session()
        slow = km.Program("slow", {{"compute": "{"slow" if role == "kernel" else "quick"}.cpp"}})
        if {role == "thread"}:
            slow.thread(sources="slow.c", regions={{"data": 4}})
        try:
            session.load(slow)
        except KeyboardInterrupt:
            print(session.launch(km.Program("quick", {{"reader": "quick.cpp"}}), 1).findings)
    """
    child = children.start(script, tmp_path, TMPDIR=tmp_path / "scratch")
    while "zig" not in processes_in(tmp_path):
        assert child.poll() is None
        time.sleep(0.05)
    time.sleep(0.2)
    child.send_signal(signal.SIGINT)  # to Python alone, not to its children as a terminal would
    assert children.output_of(child) == "[]\n"
    assert processes_in(tmp_path) == []
    assert list((tmp_path / "scratch").iterdir()) == []
