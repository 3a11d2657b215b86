"""Several programs in one launch, and sharded tensors."""

import numpy as np
import pytest

import komorebi as km
from support.bench import buffer

_SENDS = """
cb_reserve_back(63, 1);
noc_async_read_page(get_arg_val<uint32_t>(0), source, get_write_ptr(63));
noc_async_read_barrier();
for (uint32_t core = 1; core < 3; ++core) {
    noc_async_write(get_write_ptr(63), on_core(core, get_write_ptr(63)), 4096);
    noc_async_write_barrier();
    noc_semaphore_inc(on_core(core, get_semaphore(0)), 1);
}
noc_async_atomic_barrier();
cb_push_back(63, 1);"""
_RECEIVES = """
cb_reserve_back(63, 1);
noc_semaphore_wait(semaphore(0), 8);
noc_async_write_page(get_arg_val<uint32_t>(0), target, get_write_ptr(63));
noc_async_write_barrier();
cb_push_back(63, 1);"""


def test_programs_side_by_side_share_a_buffers_address(bench):
    shared = buffer(63, 1)
    receiver = bench.program(
        "receiver",
        writer=_RECEIVES,
        buffers=[shared, buffer(0, 1, 64)],
        semaphores=[7],
        args=lambda core: {"writer": [2 * core[0]]},
    )
    sender = bench.program(
        "sender", reader=_SENDS, buffers=[buffer(0, 3), shared], args={(0, 0): {"reader": [5]}}
    )
    launch = bench.session.launch({sender: [0], receiver: [(1, 0), (2, 0)]})
    expected = np.zeros((8, 32, 32), np.uint32)
    expected[[2, 4]] = bench.values.reshape(8, 32, 32)[5]
    np.testing.assert_array_equal(bench.target.read().reshape(8, 32, 32), expected)
    assert launch.findings == []
    assert [(part.program, part.cores) for part in launch.trace().parts] == [
        ("sender", (0,)),
        ("receiver", (1, 2)),
    ]


_COPIES_OUT = """
const auto shards = TensorAccessor(TensorAccessorArgs<0>(), get_common_arg_val<uint32_t>(0));
constexpr auto next = TensorAccessorArgs<0>::next_compile_time_args_offset();
const auto out = TensorAccessor(TensorAccessorArgs<next>(), get_common_arg_val<uint32_t>(1));
for (uint32_t page = 0; page < get_common_arg_val<uint32_t>(2); ++page) {
    noc_async_read_page(page, shards, get_write_ptr(0));
    noc_async_read_barrier();
    noc_async_write_page(page, out, get_write_ptr(0));
    noc_async_write_barrier();
}"""


@pytest.mark.parametrize(
    ("layout", "grid", "shard"),
    [
        ("tile", (2, 1), "height"),
        ("tile", (3, 1), "width"),
        ("tile", (4, 2), "block"),
        ("tile", [(5, 3), (5, 4), (6, 3), (6, 4)], (64, 96)),
        ("row", (5, 2), "block"),
    ],
)
def test_an_accessor_finds_every_page_of_a_sharded_tensor(bench, layout, grid, shard):
    values = np.arange(96 * 160, dtype=np.uint32).reshape(96, 160)[: 96 if layout == "tile" else 3]
    shards = bench.session.tensor(values, "uint32", layout, grid, shard=shard)
    out = bench.session.empty((shards.pages, shards.page_bytes // 4), "uint32")
    launch = bench.launch(
        reader=_COPIES_OUT,
        compile_args={"reader": shards.accessor_args() + out.accessor_args()},
        common_args={"reader": [shards.address, out.address, shards.pages]},
    )
    in_dram = bench.session.tensor(values, "uint32", layout)
    assert out.read_bytes().tobytes() == in_dram.read_bytes().tobytes()
    np.testing.assert_array_equal(shards.read(), values)
    assert launch.findings == []


_ADDS_SHARDS = """
#include "api/compute/eltwise_binary.h"
#include "api/compute/compute_kernel_hw_startup.h"
---
compute_kernel_hw_startup(0, 40, 16);
add_init(0, 40);
cb_wait_front(0, 2);
cb_reserve_back(16, 2);
for (uint32_t tile = 0; tile < 2; ++tile) {
    tile_regs_acquire();
    add_tiles(0, 40, tile, tile, 0);
    tile_regs_commit();
    tile_regs_wait();
    pack_tile(0, 16);
    tile_regs_release();
}
cb_push_back(16, 2);"""


def test_buffers_on_sharded_tensors_need_no_transfer(bench):
    a, b = np.random.default_rng(0).integers(-50, 50, (2, 64, 128))
    tensors = [
        bench.session.tensor(values, "bfloat16", "tile", (2, 2), shard="block")
        for values in (a, b, 0 * a)
    ]
    buffers = [
        km.Buffer(index, "bfloat16", 2048, 2, on=tensor)
        for index, tensor in zip((0, 40, 16), tensors, strict=True)
    ]
    launch = bench.launch(
        [*tensors[0].shard_cores],
        reader="cb_push_back(0, 2);",
        writer="cb_wait_front(16, 2);",
        compute=_ADDS_SHARDS,
        buffers=[buffer(1), *buffers],
    )
    np.testing.assert_array_equal(tensors[2].read(), a + b)
    assert launch.findings == []


_FILLS_THEN_RENAMES = """
cb_reserve_back(5, 2);
noc_async_read_page(3, source, get_write_ptr(5));
noc_async_read_barrier();
cb_push_back(5, 2);
cb_reserve_back(2, 1);
cb_push_back(2, 1);"""
_SENDS_OTHER_NAME = """
cb_wait_front(2, 1);
noc_async_write_page(0, target, get_read_ptr(2));
noc_async_write_barrier();
cb_pop_front(2, 1);"""


def test_a_buffer_on_another_has_its_bytes_and_counts_of_its_own(bench):
    whole = buffer(2, 1, 8192)
    halves = km.Buffer(5, "uint32", 4096, 2, on=whole)
    launch = bench.launch(
        reader=_FILLS_THEN_RENAMES,
        writer=_SENDS_OTHER_NAME,
        buffers=[buffer(0), halves, buffer(1), whole],
    )
    np.testing.assert_array_equal(bench.target.read()[:32], bench.values[96:128])
    assert launch.findings == []
