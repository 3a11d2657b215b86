"""Buffers, dest, X280 threads and CTA launches in the debugger."""

import pickle

import numpy as np
import pytest

import komorebi as km
from support.cta import example, floats, poison
from support.pipeline import line_of, numbers, start
from support.tiles import Kernel


def test_pages_and_dest_hold_each_tile_on_its_way():
    with km.Session(backend="virtual") as session:
        run, submit = start(session, 3, doubles=True)
        run.wait(submit())
    tiles = numbers(3).reshape(3, 32, 32)
    debugger = run.debug(core=0, cpu="math")
    debugger.break_at("double.cpp", line_of("double.cpp", "tile_regs_commit"))
    for tile in tiles:
        debugger.forward()
        assert np.array_equal(debugger.dest[1], 2 * tile)
    debugger.switch(cpu="reader")
    debugger.break_at("reader.cpp", line_of("reader.cpp", "push_back"))
    while debugger.backward():
        pass
    for number, tile in enumerate(tiles):
        debugger.forward()
        assert np.array_equal(debugger.buffers[0][number % 2], tile)
    debugger.switch(cpu="pack")
    debugger.break_at("double.cpp", line_of("double.cpp", "pack_tile"))
    debugger.clear("double.cpp", line_of("double.cpp", "tile_regs_commit"))
    while debugger.backward():
        pass
    debugger.forward(), debugger.forward()
    assert np.array_equal(debugger.dest[1], 2 * tiles[1])


@pytest.mark.parametrize(("format", "wide"), [("uint16", False), ("int32", True)])
def test_dest_holds_integers_as_the_host_has_them(core, format, wide):
    values = np.arange(1024).reshape(32, 32) * (-60 if format == "int32" else 60)
    settings = {"fp32_dest_acc_en": wide}
    core.run(Kernel("copy_tile_init(0)", "copy_tile(0, i, 0);\n", (format,) * 3, settings), values)
    debugger = core.launched.debug(cpu="math")
    while "tile_regs_commit" not in debugger.where.text:
        assert debugger.step()
    assert np.array_equal(debugger.dest[0], values)


THREAD = """
static uint64_t sums[4];
static void add_up(int core, void* argument) {
    const uint32_t* limit = argument;
    double half = 0;
    for (uint32_t n = core; n < *limit; n += 4) {
        half += n / 2.0;
        sums[core] += n;
    }
    uint32_t* words = kmx_region(0, 0);
    words[16 * core] = 2 * half;
}
---
uint32_t limit = WORD(0);
kmx_parallel(add_up, &limit);
const uint64_t sum = sums[0] + sums[1] + sums[2] + sums[3];
RESULT(sum);
"""


def test_each_core_of_a_thread_can_be_followed(x280):
    assert x280.words(THREAD, words=[10]) == [45]
    lines = (x280.folder / "thread.c").read_text().splitlines()
    debugger = x280.run.debug(core=1, cpu="thread")
    debugger.break_at("thread.c", lines.index("        sums[core] += n;") + 1)
    seen = [debugger.variables for _ in iter(debugger.forward, None)]
    assert [(one["n"], one["half"], one["sums"][1], one["limit"][0]) for one in seen] == [
        (1, 0.5, 0, 10),
        (5, 3.0, 1, 10),
        (9, 7.5, 6, 10),
    ]
    debugger.switch(core=0)
    debugger.clear()
    debugger.break_at("thread.c", lines.index("RESULT(sum);") + 1)
    assert debugger.backward().function == "kmx_main"
    assert (debugger.variables["sum"], debugger.variables["sums"]) == (45, [12, 15, 8, 10])
    assert not debugger.optimised


def test_a_threads_mistake_opens_at_its_line(x280):
    main = """
    volatile uint32_t* words = kmx_region(0, 0);
    for (int at = 0; at < 99; ++at) {
        words[at] = at;
    }"""
    with pytest.raises(km.KernelFault) as caught:
        x280.load(main).thread_result()
    debugger = caught.value.debug()
    assert (debugger.cpu, debugger.where) == ("thread", caught.value.findings[0].where)
    assert (debugger.variables["at"], debugger.variables["words"][63]) == (64, 63)


def test_a_cta_launch_steps_through_its_cpp():
    with km.Session(backend="virtual") as session:
        arrays = floats(13, 21), floats(21, 10), poison(13, 10)
        launch = example("gemm").launch(session, (2, 2), *arrays)
    debugger = launch.debug(core=1)
    assert len({where.line for where in iter(debugger.step, None)}) > 10
    with pytest.raises(km.KomorebiError, match="another process"):
        pickle.loads(pickle.dumps(launch)).debug()
