"""ttnn's sums, largest values and running totals."""

import numpy as np

from support.wheel import bits, buffers, needs_wheel, program, semaphores, tensors

pytestmark = needs_wheel


def test_the_sum_of_each_row(card):
    x = card.integers(64, 96, largest=3)
    out = card.result(64, 32)
    total = program(
        {
            "reader": "reduction/generic:reader_unary_reduce_universal_start_id.cpp",
            "writer": "eltwise/unary:writer_unary_interleaved_start_id_metal2.cpp",
            "compute": "reduction/generic:reduce.cpp",
        },
        buffers({"in0": 2, "scaler": 1, "out": 2}),
        args=lambda core: (
            {"num_tiles": 3, "start_id": 3 * core, "scaler_bits": bits(1)},
            {"num_pages": 1, "start_id": core},
            {"NC": 1, "Ht": 1, "Wt": 3},
        ),
        compile_args={"reader": {"tiles_per_batch": 1}, "compute": {"enable_fp32_sfpu": 0}},
        bindings={"reader": tensors(src=card.tiles(x)), "writer": tensors(dst=out)},
        defines={
            "REDUCE_OP": "ckernel::PoolType::SUM",
            "REDUCE_DIM": "ckernel::ReduceDim::REDUCE_ROW",
        },
    )
    card.run(total, 2)
    np.testing.assert_array_equal(out.read()[:, 0], x.sum(1))


def test_a_running_total_along_the_first_axis(card):
    x = card.integers(3, 32, 64, largest=50)
    out = card.result(*x.shape)
    lines = {"num_rows_per_core": 2, "tiles_per_row": 3, "input_tile_offset": 2}
    lines |= dict.fromkeys(("start_id", "low_rank_offset", "high_rank_offset", "flip"), 0)
    cumsum = program(
        {
            "reader": "reduction/accumulation:accumulation_reader.cpp",
            "writer": "reduction/accumulation:accumulation_writer.cpp",
            "compute": "reduction/accumulation:accumulation_compute.cpp",
        },
        buffers({"in": 2, "acc": 1, "out": 2}),
        args={0: {"movement": lines, "compute": {"num_rows": 2, "tiles_per_row": 3}}},
        compile_args={"compute": {"default_acc_value": 0}},
        bindings={"reader": tensors(input=card.tiles(x)), "writer": tensors(output=out)},
        defines={
            "BINARY_OP_INIT": "add_binary_tile_init",
            "BINARY_OP": "add_binary_tile",
            "FILL_TILE": "fill_tile_bitcast",
        },
    )
    card.run(cumsum, 1)
    np.testing.assert_array_equal(out.read(), x.cumsum(0))


def test_the_32_largest_of_each_row(card):
    x = card.rng.permuted(np.tile(np.arange(-48, 48), (32, 1)), axis=1)
    values, indices = card.result(32, 32), card.result(32, 32, dtype="uint16")
    sizes = {"Ht": 1, "Wt": 3, "Kt": 1, "total_number_of_cores": 1, "uint16_output": 1}
    order = {"output_tiles": 1, "largest": 1, "stable_sort": 0, "rank_stamped": 0}
    steps = {"input": 2, "index": ("uint16", 2)}
    for step, tiles in {"transposed": 4, "result_prep": 2, "output": 1}.items():
        steps |= {f"{step}_val": tiles, f"{step}_ind": ("uint16", tiles)}
    topk = program(
        {
            "reader": "reduction/topk:reader_create_index_tensor.cpp",
            "writer": "reduction/topk:writer_binary_interleaved.cpp",
            "compute": "reduction/topk:topk.cpp",
        },
        buffers(steps),
        args={0: [{"id": 0, "work_per_core": 1}] * 3},
        compile_args={"movement": sizes, "compute": sizes | order},
        bindings={
            "reader": tensors(input=card.tiles(x)),
            "writer": tensors(values=values, indices=indices)
            | {"dfb::values": 6, "dfb::indices": 7},
        },
        defines={"GENERATE_INDICES": 1},
    )
    card.run(topk, 1)
    np.testing.assert_array_equal(values.read(), -np.sort(-x)[:, :32])
    np.testing.assert_array_equal(indices.read(), np.argsort(-x)[:, :32])


def test_argmax_of_rows_that_three_cores_share(card):
    """Each core searches a third of a row, and sends what it found to the first."""
    x = card.integers(2, 4, 96)
    out = card.session.empty((2, 4), "uint32")
    (first_x, row), (last_x, _) = card.noc_xy[0, 0], card.noc_xy[2, 0]
    fixed = {"outer_dim_units": 2, "inner_dim_units": 4, "red_dim_units": 96, "reduce_all": 0}
    fixed |= {"dst_page_size": 16, "red_idx_size_per_core": 16, "red_val_size_per_core": 16}
    fixed |= {"j_start": 0, "j_end": 4, "src_dfb_offset": 0}
    fixed |= {"owns_reduction": 1, "has_secondary_dm": 0}
    fixed |= {"reduce_core_id": 0, "reduce_core_x": first_x, "reduce_core_y": row}
    fixed |= {"num_cores": 3, "num_cores0": 3, "num_cores1": 0}
    for n in range(2):
        fixed |= {f"start_core_x{n}": first_x, f"start_core_y{n}": row}
        fixed |= {f"end_core_x{n}": last_x, f"end_core_y{n}": row}
    argmax = program(
        {"reader": "reduction/argmax:reader_argmax_interleaved_multicore.cpp"},
        buffers(
            {
                "src": ("bfloat16", 1, 64),
                "dst": ("uint32", 1, 16),
                "red_idxs": ("uint32", 1, 48),
                "red_vals": ("bfloat16", 1, 48),
            }
        ),
        args=lambda core: {
            "reader": {"core_id": core, "src_offset": 64 * core, "red_dim_offset": 32 * core}
            | {"src_read_size": 64, "red_dim_units_this_core": 32}
        },
        compile_args={"reader": fixed},
        bindings={
            "reader": tensors(src=card.session.tensor(x, "bfloat16"), dst=out)
            | semaphores("start", "done", "partial_ready")
        },
        semaphores=[0] * 3,
    )
    card.run(argmax, 3)
    np.testing.assert_array_equal(out.read(), x.argmax(-1))
