"""Threads take turns on one session, and sessions share nothing."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import komorebi as km
from support.bench import Bench

ENDLESS = "for (volatile uint32_t i = 1; i; i = i + 2) {}"


@pytest.fixture
def pool():
    """Its threads are switched far more often than usual."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(4) as threads:
        yield threads
    sys.setswitchinterval(usual)


def test_each_thread_gets_its_own_results(bench, pool):
    run = bench.load(writer="writer.result(command.a0 * 3);")

    def work(number):
        tensor = bench.session.tensor([number], "uint32")
        handle = run.submit(1, (number % 5, 2), [number], result=True)
        stored = bench.session.read(tensor)[0].view(np.uint32).item()
        tensor.free()
        return stored, run.wait(handle).result

    assert list(pool.map(work, range(400))) == [(number, 3 * number) for number in range(400)]
    assert run.stop() == {"status": "ok", "submitted": 400, "completed": 400}


def test_launches_do_not_replace_each_other(bench, pool):
    program = bench.program(reader="km::l1(get_arg_val<uint32_t>(0))[0] += 5;")

    def work(number):
        word = bench.session.tensor([number], "uint32", shard_grid=(1, 1))
        bench.session.launch(program, 1, {0: {"reader": [word.address]}})
        return word.read().item()

    assert list(pool.map(work, range(40))) == list(range(5, 45))
    assert bench.log == []


def test_sessions_in_threads_name_the_same_line(bench, pool):
    program = bench.program(reader="*reinterpret_cast<volatile int*>(0) = 1;")

    def work(_):
        with km.Session(backend="virtual") as session, pytest.raises(km.KernelFault) as caught:
            session.launch(program, 1)
        return caught.value.findings[0].where.text

    assert set(pool.map(work, range(8))) == {"*reinterpret_cast<volatile int*>(0) = 1;"}


@pytest.mark.parametrize("launches", [False, True])
def test_closing_ends_another_threads_endless_wait(tmp_path, pool, launches):
    bench, started = Bench(tmp_path, grid_timeout=0.05), threading.Event()
    program = bench.program(resident=not launches, reader=ENDLESS)

    # Both are called once the other thread has its turn.
    def arguments(core):
        started.set()
        return {}

    def handles():
        yield run.submit(1, (0, 1))
        started.set()

    if launches:
        waiting = pool.submit(bench.session.launch, program, 1, arguments, deadline=0, timeout=None)
    else:
        run = bench.session.load(program, deadline=0)
        waiting = pool.submit(run.wait, handles(), None)
    started.wait()
    assert bench.session.read(bench.source)[0].any()
    bench.session.close()
    with pytest.raises(km.KomorebiError, match="another thread closed its card"):
        waiting.result(60)
