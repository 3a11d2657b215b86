"""A notebook that is rerun all day holds no more than after its first few runs."""

import os

import pytest

from support import children

KERNEL = """
#include "komorebi/device/km_worker.hpp"
void kernel_main() {
    km::Writer().run([](const km_command_t& command) { return *km::l1(command.a0) = 1; });
}
"""
CYCLES = """
    import contextlib, gc, numpy, psutil
    process, program = psutil.Process(), km.Program("test", {"writer": "writer.cpp"})
    kept = km.Session()

    def cycle(session, faulty):
        tensor = session.tensor(numpy.ones((120, 1024)), "uint32", shard_grid=(12, 10))
        run = session.load(program)
        with contextlib.suppress(km.KernelFault):
            run.wait(run.submit(1, args=[0x7000_0000 if faulty else tensor.address]))
            run.stop()
        assert bool(run.findings) == faulty and len(run.trace().select("complete")) != faulty
        tensor.free()

    def held_after(count):
        for _ in range(count):
            cycle(kept, False)
            cycle(kept, True)
            with km.Session() as fresh:
                cycle(fresh, False)
            gc.collect()  # an error's traceback holds its run in a cycle
        return numpy.array([process.memory_info().rss, len(gc.get_objects()), process.num_fds()])

    gc.freeze()  # which makes each collection quick
    before = held_after(10)
    print(*held_after(25) - before)
"""


@pytest.mark.skipif("KM_SANITIZED" in os.environ, reason="the sanitizer holds on to memory")
def test_loads_faults_and_sessions_leave_nothing_behind(tmp_path):
    (tmp_path / "writer.cpp").write_text(KERNEL)
    grown, objects, files = map(int, children.output_of(children.start(CYCLES, tmp_path)).split())
    # One cycle's tensor alone is half a megabyte.
    assert (grown < 3_000_000, objects < 20, files) == (True, True, 0), (grown, objects)
