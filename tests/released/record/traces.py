"""Traces as a release saves them, and what they hold."""

import hashlib
import tempfile
from pathlib import Path

import komorebi as km

KERNELS = Path(__file__).parents[2] / "widgets/kernels"
READER = """\
#include "komorebi/device/km_x280.hpp"
void kernel_main() {
    km::Reader reader;
    km::X280Port port(reader);
    km::X280Msg message;
    reader.run([&](const km_command_t&) { port.call(1, 2, 3, message); });
}
"""
THREAD = """\
#include "kmx.h"
static void serve(int cluster, int core, uint64_t unused) {
    kmx_message ask;
    while (kmx_port_open()) {
        if (kmx_port_asked(0, &ask) == KMX_OK) kmx_port_answer(0, ask.sequence, 4, 5, 6);
    }
}
int kmx_main(int core) {
    kmx_event event;
    return kmx_port_run(&(km_command_t){.hdr = 1, .group = 1 << 16}, serve, 0, &event);
}
"""


def summary(trace):
    return {
        "events": hashlib.sha256(trace.events.tobytes()).hexdigest(),
        "kinds": sorted({trace.kinds[kind] for kind in trace.events["kind"]}),
        "sites": sorted(set(map(str, trace.sites))),
        "findings": [[one.rule, str(one.where), one.message] for one in trace.findings],
        "contents": hashlib.sha256(b"".join(trace.contents.values())).hexdigest(),
        "sources": sorted(trace.sources),
    }


def save(folder):
    traces = {"stuck.trace": _stuck(), "ports.trace": _ports()}
    for name, trace in traces.items():
        trace.save(folder / name)
    return {name: summary(trace) for name, trace in traces.items()}


def _stuck():
    """A deadlock, after a race: it reads and writes one tensor."""
    files = {"reader": "reader.cpp", "compute": "double.cpp", "writer": "writer.cpp"}
    with km.Session() as session:
        tiles = session.tensor([[1.0] * 32] * 192, "bfloat16", "tile")
        program = km.Program(
            "stuck",
            {role: KERNELS / file for role, file in files.items()},
            [km.Buffer(index, "bfloat16", 2048, 2) for index in (0, 16)],
            compile_args=dict.fromkeys(("reader", "writer"), tiles.accessor_args()),
            defines={"OUTPUT": 16},
        )
        run = session.load(program, trace=1)
        try:
            run.wait(run.submit(1, (0, 1), [tiles.address, tiles.address, 6, 0, 1]))
        except km.KernelFailed as error:
            return error.trace
    raise AssertionError("the run did not fail")


def _ports():
    with tempfile.TemporaryDirectory() as name, km.Session() as session:
        reader, thread = Path(name, "reader.cpp"), Path(name, "thread.c")
        reader.write_text(READER)
        thread.write_text(THREAD)
        program = km.Program("ports", {"reader": reader})
        program.thread(sources=[thread], regions={"unused": 64})
        program.ports({0: (1, 0)})
        run = session.load(program)
        run.thread_result()
        run.stop()
        return run.trace()
