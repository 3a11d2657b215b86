"""Views of a run, drawn from the card that ran it."""

from komorebi_widgets import BufferView, CardView, TileView
from support.bench import buffer

READER = """
    for (uint32_t page = 0; page < 3; ++page) {
        if (!reader.reserve(0, 1)) return;
        noc_async_read_page(page, source, get_write_ptr(0));
        noc_async_read_barrier();
        cb_push_back(0, 1);
    }
"""
COMPUTE = """
#include "api/compute/common.h"
#include "api/compute/tile_move_copy.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(0, 16);
    copy_init(0);
    compute.run([&](const km_command_t&) {
        for (int page = 0; page < 3; ++page) {
            cb_wait_front(0, 1);
            cb_reserve_back(16, 1);
            tile_regs_acquire();
            copy_tile(0, 0, 0);
            tile_regs_commit();
            tile_regs_wait();
            pack_tile(0, 16);
            tile_regs_release();
            cb_push_back(16, 1);
            cb_pop_front(0, 1);
        }
    });
}
"""
WRITER = """
    for (int page = 0; page < 3; ++page) {
        km::spin(command.a0);
        if (!writer.wait_front(16, 1)) return false;
        cb_pop_front(16, 1);
    }
"""


def test_views_follow_a_run_and_show_its_pages(bench):
    core = 14
    source = bench.session.tensor(bench.values % 200, "bfloat16", "tile")
    pages = [page.tobytes() for page in source.read_bytes()[:3]]
    assert "TileView" in repr(TileView(source))
    run = bench.load(
        {"trace": 1},
        reader=READER,
        compute=COMPUTE,
        writer=WRITER,
        buffers=[buffer(index, 2, 2048, "bfloat16") for index in (0, 16)],
        compile_args={"reader": source.accessor_args()},
        common_args={"reader": [source.address]},
    )
    buffers, card = BufferView(run, core), CardView(run)
    run.wait([run.submit(1, (core, 1), [2000]) for _ in range(2)], 120)

    assert buffers.steps > 30
    assert "on 1 core" in repr(card)
    told = set()
    for step in range(buffers.steps + 1):
        buffers.step = step
        told.add(buffers.sentence)
    assert "Pack pushes page 0 of buffer 16: it is ready." in told
    assert "Unpack waits: buffer 0 is empty." in told
    trace = run.trace()
    for index in (0, 16):
        rows = [row for row in sorted(trace.contents) if trace.events[row]["index"] == index]
        assert [trace.contents[row] for row in rows] == pages
