"""Prints what the debugger, a profile and a history say. test_replays.py runs it in two Pythons."""

import hashlib
import json
from pathlib import Path

import numpy as np

import komorebi as km
from komorebi_widgets import DebugView

# Its numbers need more than 32 bits.
THREAD = """#include "kmx.h"
static uint64_t sums[4];
static void add_up(int core, void* unused) {
    for (uint64_t n = 1; n < 4; ++n) {
        sums[core] += n << 33;
    }
}
int kmx_main(int core) {
    kmx_parallel(add_up, 0);
    return sums[1] != 6ull << 33;
}
"""
IDLE = """#include "komorebi/device/km_worker.hpp"
void kernel_main() { km::Writer().run([](const km_command_t&) { return true; }); }
"""
# Long enough for the debugger to need a second chapter.
DELAY = 200_000


def show(view):
    print(view.sentence, hashlib.sha256(json.dumps(view._data).encode()).hexdigest())


def of_kernels(session):
    source = session.tensor(np.arange(192 * 32).reshape(192, 32) % 97, "bfloat16", "tile")
    target = session.empty(source.shape, "bfloat16", "tile")
    program = km.Program(
        "double",
        kernels={"reader": "reader.cpp", "compute": "double.cpp", "writer": "writer.cpp"},
        buffers=[km.Buffer(index, "bfloat16", 2048, 2) for index in (0, 16)],
        compile_args={"reader": source.accessor_args(), "writer": target.accessor_args()},
        defines={"OUTPUT": 16},
    )
    run = session.load(program)
    arguments = [source.address, target.address, 3, DELAY, 0, 0]
    run.wait(run.submit(1, group=(0, 2), args=arguments), timeout=None)
    print(run.profile(), target.history(170, 3), run.first_non_finite(), sep="\n")
    run.stop()
    debugger = run.debug(core=1, cpu="math")
    debugger.break_at("double.cpp", 17)
    while debugger.forward():
        print(debugger.where, debugger.cycles, debugger.variables, debugger.dest[1].sum())
    debugger.backward()
    show(DebugView(debugger))


def of_a_thread(session):
    Path("thread.c").write_text(THREAD)
    Path("idle.cpp").write_text(IDLE)
    program = km.Program("sums", {"writer": "idle.cpp"})
    program.thread(sources=["thread.c"], regions={"unused": 64})
    run = session.load(program)
    print(run.thread_result().code)
    run.stop()
    print(run.profile())
    debugger = run.debug(core=1, cpu="thread")
    debugger.break_at("thread.c", 5)
    while debugger.forward():
        print(debugger.where, debugger.variables)
    debugger.watch("sums")
    print(debugger.backward(), debugger.reason)
    show(DebugView(debugger))


for ask in (of_kernels, of_a_thread):
    with km.Session(backend="virtual") as opened:
        ask(opened)
