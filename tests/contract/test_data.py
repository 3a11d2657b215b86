"""Tensors, and kernels that move and compute them."""

import numpy as np
import pytest

import komorebi as km
from support.bench import PAGE, TILES, buffer

LONG = 120


def test_tensors_come_back_as_they_went(bench):
    session, random = bench.session, np.random.default_rng(0)
    cases = [
        ((64, 96), "bfloat16", "tile", None),
        ((32, 32), "bfp8_b", "tile", None),
        ((11, 5), "uint8", "row", None),
        ((3, 700_000), "uint16", "row", None),
        ((120, 3), "int32", "row", session.grid),
        ((13, 7), "float32", "row", (3, 2)),
    ]
    arrays = [random.integers(0, 64, case[0]) for case in cases]
    tensors = [session.tensor(data, *case[1:]) for data, case in zip(arrays, cases, strict=True)]
    for data, tensor in zip(arrays, tensors, strict=True):
        assert np.array_equal(tensor.read(), data)
        tensor.write(63 - data)
        assert np.array_equal(tensor.read(), 63 - data)


def test_a_launch_copies_a_tensor(bench):
    reader = """
        const uint32_t page = get_arg_val<uint32_t>(0);
        cb_reserve_back(0, 1);
        noc_async_read_page(page, source, get_write_ptr(0));
        noc_async_read_barrier();
        cb_push_back(0, 1);
    """
    writer = """
        cb_wait_front(0, 1);
        noc_async_write_page(get_arg_val<uint32_t>(0), target, get_read_ptr(0));
        noc_async_write_barrier();
        cb_pop_front(0, 1);
    """
    cores = [0, 5, 11, 12, 13, 60, 118, 119]
    args = {core: ([page], [page], []) for page, core in enumerate(cores)}
    launch = bench.launch(cores, {"args": args, "timeout": LONG}, reader=reader, writer=writer)
    assert launch.microseconds > 0
    assert np.array_equal(bench.target.read(), bench.values)


def test_undeclared_semaphores_start_at_0_and_are_the_kernels_own(bench):
    writer = """
        uint32_t sum = 0;
        for (uint32_t id = 0; id < 16; ++id) {
            sum += *semaphore(id);
            noc_semaphore_set(semaphore(id), 100);
        }
        writer.result(sum);
    """
    run = bench.load(writer=writer, semaphores=[7])
    sums = [run.wait(run.submit(1, (0, 1), result=True), LONG).result for _ in range(2)]
    assert sums == [7, 1600]


def test_tensors_are_made_and_read_during_a_run(bench):
    writer = """
        const km::Tensor<0> from(command.a0), to(command.a1);
        if (!km::read_pages(writer, command, from, 0, 2, command.a2)) return false;
        noc_async_read_barrier();
        if (!km::write_pages(writer, command, to, 0, 2, command.a2)) return false;
        noc_async_write_barrier();
    """
    run = bench.load(writer=writer)
    late = bench.session.tensor(np.zeros((64, 32)), "uint32", "tile")
    scratch = bench.session.tensor(np.zeros((2, 1024)), "uint32", shard_grid=(1, 1))
    run.wait(run.submit(1, (0, 1), [bench.source.address, late.address, scratch.address]), LONG)
    source, copy = bench.session.read(bench.source, late)
    assert np.array_equal(copy, source[:2])
    with pytest.raises(km.KomorebiError, match="while a program is loaded"):
        late.read()


def test_an_accessor_finds_the_pages_of_a_tensor_in_l1(bench):
    rows = np.arange(18 * 16).reshape(18, 16)
    sharded = bench.session.tensor(rows, "uint32", shard_grid=(3, 3))
    writer = """
        constexpr auto arguments = TensorAccessorArgs<0>();
        constexpr uint32_t next = arguments.next_compile_time_args_offset();
        if (!writer.wait_front(0, 1)) return false;
        writer.result(km::l1(get_read_ptr(0))[1] + get_compile_time_arg_val(next));
        cb_pop_front(0, 1);
    """
    reader = """
        if (!reader.reserve(0, 1)) return;
        const auto tensor = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        noc_async_read_page(command.a1, tensor, get_write_ptr(0));
        noc_async_read_barrier();
        cb_push_back(0, 1);
    """
    compile_args = {"movement": [*sharded.accessor_args(), 9000]}
    run = bench.load(reader=reader, writer=writer, compile_args=compile_args)
    handles = [run.submit(1, (50, 1), [sharded.address, page], result=True) for page in range(18)]
    assert [event.result for event in run.wait(handles, LONG)] == list(rows[:, 1] + 9000)


def test_both_movers_share_a_copy(bench):
    movement = """
        const km::BufferPair pair{0, 1};
        const auto pattern = km::Pattern::of(command.a0);
        return movement.move(km::Stream(km::kMoveRead, source, 0, 8, 2, 1, pair, pattern),
                             km::Stream(km::kMoveWrite, target, 0, 8, 2, 1, pair, pattern));
    """
    run = bench.load(movement=movement, buffers=[km.BufferPair(0, 1, "uint32", PAGE, 2)])
    run.submit(1, (0, 1), [km.Pattern("AAB").word])
    run.stop(LONG)
    assert np.array_equal(bench.target.read(), bench.values)


REDUCING_COMPUTE = """
#include "api/compute/common.h"
#include "api/compute/eltwise_binary_sfpu.h"
#include "api/compute/tile_move_copy.h"
#include "komorebi/device/km_port.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(0, 16);
    compute.run([&](const km_command_t& command) {
        if (!compute.wait_front(0, 1)) return;
        tile_regs_acquire();
        copy_init(0);
        copy_tile(0, 0, 0);
        cb_pop_front(0, 1);
        const km::Group group = km::group_of(command, compute.me());
        km::reduce(compute, {1, 4}, group, command.a0, [](uint32_t slot) {
            copy_init(1);
            copy_tile(1, slot, 1);
            add_binary_tile_init();
            add_binary_tile(0, 1, 0);
        });
        tile_regs_commit();
        tile_regs_wait();
        if (compute.reserve_back(16, 1)) {
            pack_tile(0, 16);
            cb_push_back(16, 1);
        }
        tile_regs_release();
    });
}
"""


def test_a_reduce_sums_the_tiles_of_a_group(bench):
    tiles = np.random.default_rng(1).integers(-8, 9, (TILES, 32, 32))
    source = bench.session.tensor(tiles, "bfloat16", "tile")
    target = bench.session.tensor(np.zeros((2, 32, 32)), "bfloat16", "tile")
    reader = """
        const km::Group group = km::group_of(command, reader.me());
        if (!reader.reserve(0, 1)) return;
        noc_async_read_page(group.rank, source, get_write_ptr(0));
        noc_async_read_barrier();
        cb_push_back(0, 1);
        km::reduce_arrive(reader, command, {1, 4}, group, command.a0);
    """
    writer = """
        const km::Group group = km::group_of(command, writer.me());
        if (group.rank) return km::reduce_emit(writer, command, {1, 4}, group, command.a0, 16, 1);
        if (!km::reduce_result(writer, 16, 1)) return false;
        noc_async_write_page(command.a0, target, get_read_ptr(16));
        noc_async_write_barrier();
        cb_pop_front(16, 1);
    """
    run = bench.load(
        reader=reader,
        writer=writer,
        compute=REDUCING_COMPUTE,
        buffers=[buffer(index, n, 2048, "bfloat16") for index, n in ((0, 1), (1, 4), (16, 1))],
        compile_args={"movement": source.accessor_args()},
        common_args={"movement": [source.address, target.address]},
    )
    run.submit(1, (5, 5), [0], exclusive=True)
    run.submit(1, (6, 8), [1], exclusive=True)
    run.stop(LONG)
    assert np.array_equal(target.read(), [tiles[:5].sum(0), tiles.sum(0)])


PRODUCT = """
#include "api/compute/common.h"
#include "api/compute/matmul.h"

void kernel_main() {
    compute_kernel_hw_startup<SrcOrder::Reverse>(0, 0, 16);
    matmul_init(0, 0);
    cb_wait_front(0, 2);
    cb_reserve_back(16, 1);
    tile_regs_acquire();
    matmul_tiles(0, 0, 0, 1, 0);
    tile_regs_commit();
    tile_regs_wait();
    pack_tile(0, 16);
    tile_regs_release();
    cb_push_back(16, 1);
    cb_pop_front(0, 2);
}
"""


@pytest.mark.parametrize(("fidelity", "product"), [("LoFi", 128 * 64), ("HiFi4", 129 * 65)])
def test_compute_settings_reach_the_card(bench, fidelity, product):
    """65 has seven bits, of which LoFi keeps five; 129 has eight, of which it keeps seven."""
    source = bench.session.tensor([np.eye(32) * 129, np.eye(32) * 65], "bfloat16", "tile")
    target = bench.session.tensor(np.zeros((32, 32)), "float32", "tile")
    reader = """
        cb_reserve_back(0, 2);
        noc_async_read_page(0, source, get_write_ptr(0));
        noc_async_read_page(1, source, get_write_ptr(0) + 2048);
        noc_async_read_barrier();
        cb_push_back(0, 2);
    """
    writer = """
        cb_wait_front(16, 1);
        noc_async_write_page(0, target, get_read_ptr(16));
        noc_async_write_barrier();
        cb_pop_front(16, 1);
    """
    bench.launch(
        options={"timeout": LONG},
        reader=reader,
        writer=writer,
        compute=PRODUCT,
        settings={"math_fidelity": fidelity, "fp32_dest_acc_en": True},
        buffers=[buffer(0, 2, 2048, "bfloat16"), buffer(16, 1, 4096, "float32")],
        compile_args={"reader": source.accessor_args(), "writer": target.accessor_args()},
        common_args={"movement": [source.address, target.address]},
    )
    assert np.array_equal(target.read(), np.eye(32) * product)
