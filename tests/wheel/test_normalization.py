"""ttnn's softmax and layer norm, from DRAM and on shards."""

import numpy as np

from support.tiles import bfloat16
from support.wheel import bits, buffers, grid, needs_wheel, program, semaphores, tensors

pytestmark = needs_wheel

EPSILON = 2**-4  # large enough to show in the result
STABLE = {"NUMERIC_STABLE": 1, "EXP_APPROX": 0}
SOFTMAX_STEPS = {"max_scaler": 1, "sum_scaler": 1, "max": 1, "recip_sum_exps": 1}


def require_softmax(result, x):
    """A bfloat16 difference of 8 or more is rounded by up to 1/32, and so is its power."""
    powers = np.exp(x - x.max(1, keepdims=True))
    np.testing.assert_allclose(result, powers / powers.sum(1, keepdims=True), rtol=0.05)


def normalized(x):
    return (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + EPSILON)


def rows_to_normalize(card, rows, columns):
    """Each has a mean and a spread of its own."""
    mean, spread = card.rng.uniform(-1, 1, (rows, 1)), card.rng.uniform(0.25, 2, (rows, 1))
    return bfloat16(card.rng.normal(mean, spread, (rows, columns)))


def test_softmax_of_rows_that_end_within_a_tile(card):
    x = bfloat16(card.rng.uniform(96, 104, (128, 96)))
    out = card.result(*x.shape)
    row = {"Wt": 3, "blk": 2}
    softmax = program(
        {
            "reader": "normalization/softmax:reader_unary_interleaved_sm.cpp",
            "writer": "normalization/softmax:writer_unary_interleaved_start_id_blocked_sm.cpp",
            "compute": "normalization/softmax:softmax.cpp",
        },
        buffers({"in0": 4, "out0": 4, "mask_padded": 1, "x": 4, "exps": 4} | SOFTMAX_STEPS),
        args=lambda core: (
            row | {"num_rows": 2, "tile_offset": 6 * core},
            row | {"num_tiles": 6, "tile_offset": 6 * core, "mask_padded_data": 1},
            row | {"num_rows": 2, "Ht": 4, "start_ht": 2 * core},
        ),
        compile_args={
            "reader": {"in0_t": 4},
            "writer": {"num_datum_padded": 7, "tile_hw": 1024},
            "compute": {"in0_t": 4},
        },
        bindings={"reader": tensors(src=card.tiles(x)), "writer": tensors(dst=out)},
        defines=STABLE | {"MASK_PADDED_DATA": 1},
    )
    card.run(softmax, 2)
    require_softmax(out.read()[:, :-7], x[:, :-7])


def test_softmax_on_shards(card):
    x = bfloat16(card.rng.uniform(96, 104, (128, 64)))
    shards = {"shard_grid": (2, 1), "shard": "height"}
    source, out = card.tiles(x, **shards), card.result(*x.shape, **shards)
    sizes = {"block_h": 2, "block_w": 2, "subblock_w": 2}
    softmax = program(
        {
            "reader": "normalization/softmax:reader_unary_sharded_sm.cpp",
            "compute": "normalization/softmax:softmax_sharded.cpp",
        },
        buffers({"in0": source, "out0": out, "x": 2, "exps": 2} | SOFTMAX_STEPS),
        compile_args={"compute": sizes | {"causal_mask": 0, "sharded_causal_mask": 0}},
        defines=STABLE,
    )
    card.run(softmax, 2)
    require_softmax(out.read(), x)


def test_layer_norm_of_a_sum_with_gamma_and_beta(card):
    x, other = (rows_to_normalize(card, 128, 128) for _ in range(2))
    gamma, beta = (bfloat16(card.rng.uniform(-1, 1, (32, 128))) for _ in range(2))
    out = card.result(*x.shape)
    sizes = {"block_size": 2, "W": 128}
    steps = {"x": 4, "ex": 1, "xmm": 4, "xmm2": 4, "ex2": 1, "ex2pe": 1, "fusion": 4}
    inputs = {"in": 4, "inb": 4, "gamma": 4, "beta": 4, "out": 4, "scaler": 1, "eps": 1}
    options = dict.fromkeys(("do_gamma", "do_beta", "fp32_dest_acc_en", "float32_reduction"), 1)
    sources = {"src": x, "src_b": other, "gamma": gamma, "beta": beta}
    layer_norm = program(
        {
            "reader": "normalization/layernorm:reader_unary_interleaved_ln.cpp",
            "writer": "normalization/layernorm:writer_unary_interleaved_start_id_blocked.cpp",
            "compute": "normalization/layernorm:layernorm.cpp",
        },
        buffers(inputs | {name: ("float32", tiles) for name, tiles in steps.items()}),
        args=lambda core: (
            {"NCHt": 2, "Wt": 4, "reader_start": 2 * core, "eps": bits(EPSILON)},
            {"num_tile_rows": 2, "Wt": 4, "writer_start": 8 * core},
            {"NCHt": 2},
        ),
        compile_args={"movement": sizes, "compute": sizes | options | {"Wt": 4, "tile_width": 32}},
        bindings={
            "reader": tensors(**{name: card.tiles(values) for name, values in sources.items()}),
            "writer": tensors(dst=out),
        },
        defines=dict.fromkeys(("FUSE_PRE_ADD", "FUSE_GAMMA", "FUSE_BETA"), 1),
        compute={"fp32_dest_acc_en": True},
    )
    card.run(layer_norm, 2)
    expected = normalized(x + other) * gamma[0] + beta[0]
    np.testing.assert_allclose(out.read(), expected, rtol=2**-6, atol=2**-7)


def test_layer_norm_whose_rows_span_several_cores(card):
    """Two cores share each row. Each sums a row of tiles, and the first multicasts both sums."""
    x = rows_to_normalize(card, 128, 128)
    shards = {"shard_grid": (2, 2), "shard": "block"}
    source, out = card.tiles(x, **shards), card.result(*x.shape, **shards)
    sums = dict.fromkeys(("ex_partial", "ex_external", "ex_partial2", "ex_external2"), 2)
    singles = dict.fromkeys(("scaler", "scaler_global", "eps", "ex", "ex2", "ex2pe"), 1)
    declared = buffers(
        {"in0": source, "out": out, "x": 4, "xmm": 4, "ex_global": 2} | sums | singles
    )
    sizes = {"block_h": 2, "block_w": 2, "subblock_w": 2, "num_subblocks_w": 1}
    sizes |= {"num_blocks": 2, "num_blocks_first_stage": 2, "num_blocks_second_stage": 1}
    sizes |= {"num_tiles_per_block": 4, "float32_dtype": 0, "use_two_stage_reduce": 0}
    team = {"num_x": 2, "num_y": 1, "row_major": 1, "num_mcast_dests": 1, "is_all_to_all_worker": 1}
    team |= {"num_all_to_all_workers": 2, "num_all_to_all_workers_first_stage": 2}
    team |= {"num_tiles_per_worker": 1, "num_tiles_per_worker_bytes": 2048}
    team |= {"num_tiles_per_worker_last": 1, "num_tiles_per_worker_last_bytes": 2048}

    def words(core):
        x, y = core
        (first_x, row), (last_x, _) = card.noc_xy[0, y], card.noc_xy[1, y]
        place = {"start_x": x, "start_y": 0, "is_second_stage_reader": 0}
        place |= {"is_last_all_to_all_worker": x, "all_to_all_tile_offset_bytes": 2048 * x}
        for end in ("start", "end"):
            place |= {f"mcast_dest_noc_{end}_x": last_x, f"mcast_dest_noc_{end}_y": row}
        scalars = {"scalar_w": bits(1 / 64), "scalar_c": bits(1 / 2), "eps": bits(EPSILON)}
        work = {"num_reduce_tiles_per_block_h": 2, "num_rows_per_all_to_all_worker": 1}
        return (
            [first_x, last_x, row, place],
            scalars | {"width_shard_tile_start_id": 2 * x},
            work | {"is_second_stage_reader": 0},
        )

    sender, receiver = (
        program(
            {
                "reader": reader,
                "writer": "normalization/layernorm:writer_unary_sharded_ln.cpp",
                "compute": "normalization/layernorm:layernorm_sharded.cpp",
            },
            declared,
            args=words,
            compile_args={"movement": sizes | team, "compute": sizes},
            bindings={
                "reader": semaphores("reduce_receiver", "reduce_sender", "reduce_second_stage")
            },
            defines={"IS_ALLGATHER_WORKER": 1, "SKIP_WRITE_BACK": 1},
            semaphores=[0] * 3,
        )
        for reader in (
            "normalization/layernorm:reader_mcast_sender_unary_sharded_ln.cpp",
            "normalization/layernorm:reader_mcast_receiver_unary_sharded_ln.cpp",
        )
    )
    cores = grid(2, 2)
    card.run({sender: cores[::2], receiver: cores[1::2]})
    np.testing.assert_allclose(out.read(), normalized(x), rtol=2**-5, atol=2**-5)
