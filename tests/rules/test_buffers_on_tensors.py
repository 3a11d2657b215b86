"""A buffer on a tensor needs no claims, so races and unwritten memory are all that guard it."""

import numpy as np
import pytest

import komorebi as km
from support.bench import buffer
from support.tiles import INCLUDES

FILLS_TOP_FACES = """
cb_reserve_back(0, 1);
for (uint32_t i = 0; i < 256; ++i) km::l1(get_write_ptr(0))[i] = 0x3f803f80;
cb_push_back(0, 1);"""


def compute(*steps):
    return f"""{INCLUDES}
    void doubled(uint32_t from, uint32_t slot) {{
        tile_regs_acquire();
        add_init(from, from);
        add_tiles(from, from, 0, 0, 0);
        tile_regs_commit(); tile_regs_wait();
        pack_tile<true>(0, 16, slot);
        tile_regs_release();
    }}
    void kernel_main() {{ compute_kernel_hw_startup(0, 0, 16); {" ".join(steps)} }}"""


def sharded(bench, tiles, cores=1):
    return bench.session.tensor(np.ones((32 * tiles, 32)), "bfloat16", "tile", (cores, 1))


def on(index, tensor):
    return km.Buffer(index, "bfloat16", 2048, tensor.shard_pages, on=tensor)


def rules(launch):
    return [finding.rule for finding in launch.findings]


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        (["doubled(0, 0);"], ["unwritten-memory"]),
        (["doubled(0, 0);", "doubled(1, 0);"], []),
        (["doubled(0, 1);"], []),
    ],
    ids=["it stays", "it is overwritten", "it is beyond the tensor's edge"],
)
def test_a_result_from_unwritten_bytes_is_packed_into_a_tensor(bench, steps, named):
    """The second core has one of three tiles, and room for two."""
    source, result = sharded(bench, 3, 2), sharded(bench, 3, 2)
    launch = bench.launch(
        [1],
        reader=FILLS_TOP_FACES,
        compute=compute("cb_wait_front(0, 1);", *steps, "cb_pop_front(0, 1);"),
        buffers=[buffer(0, 1, 2048, "bfloat16"), on(1, source), on(16, result)],
    )
    assert rules(launch) == named


@pytest.mark.parametrize(("core", "named"), [(0, []), (1, ["unfilled-page"])])
def test_a_core_that_has_no_shard_reads_one(bench, core, named):
    buffers = [on(0, sharded(bench, 1)), on(16, sharded(bench, 2, 2))]
    assert rules(bench.launch([core], compute=compute("doubled(0, 0);"), buffers=buffers)) == named


@pytest.mark.parametrize(("slot", "named"), [(0, ["unfilled-page"]), (1, [])])
def test_an_unfilled_page_may_go_beyond_the_tensors_edge(bench, slot, named):
    reader = f"""
    noc_async_write(get_write_ptr(0), get_noc_addr(get_write_ptr(1) + 2048 * {slot}), 2048);
    noc_async_write_barrier();"""
    buffers = [buffer(0, 1, 2048, "bfloat16"), on(1, sharded(bench, 3, 2))]
    assert rules(bench.launch([1], reader=reader, buffers=buffers)) == named


@pytest.mark.parametrize(("wait", "named"), [("", ["race"]), ("cb_wait_front(0, 1);", [])])
def test_unpack_reads_a_shard_that_the_reader_changes(bench, wait, named):
    launch = bench.launch(
        reader=FILLS_TOP_FACES,
        compute=compute(wait, "doubled(0, 0);"),
        buffers=[on(0, sharded(bench, 1)), on(16, sharded(bench, 1))],
    )
    assert rules(launch) == named


@pytest.mark.parametrize(("wait", "named"), [("", ["race"]), ("cb_wait_front(16, 1);", [])])
def test_the_writer_reads_a_shard_that_pack_changes(bench, wait, named):
    launch = bench.launch(
        compute=compute("doubled(0, 0);", "cb_push_back(16, 1);"),
        writer=f"{wait} semaphore(0)[0] = km::l1(get_read_ptr(16))[0];",
        buffers=[on(0, sharded(bench, 1)), on(16, sharded(bench, 1))],
    )
    assert rules(launch) == named
