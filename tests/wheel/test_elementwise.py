"""ttnn's operations on each element."""

import numpy as np
import pytest

from support.tiles import bfloat16
from support.wheel import buffers, grid, needs_wheel, program, tensors

pytestmark = needs_wheel

READER = "eltwise/unary:reader_unary_interleaved_start_id.cpp"
WRITER = "eltwise/unary:writer_unary_interleaved_start_id.cpp"
NAMED_READER = "eltwise/unary:reader_unary_interleaved_start_id_metal2.cpp"
NAMED_WRITER = "eltwise/unary:writer_unary_interleaved_start_id_metal2.cpp"


@pytest.mark.parametrize("shard", ["height", "width", "block"])
def test_a_sum_of_sharded_tensors(card, shard):
    """All three buffers lie on the tensors, so nothing crosses the NoC."""
    a, b = card.integers(2, 128, 128)
    shards = {"shard_grid": (2, 2), "shard": shard}
    out = card.result(128, 128, **shards)
    add = program(
        {
            "reader": "eltwise/binary:reader_binary_interleaved_start_id.cpp",
            "writer": WRITER,
            "compute": "eltwise/binary:eltwise_binary_kernel.cpp",
        },
        buffers({"a": card.tiles(a, **shards), "b": card.tiles(b, **shards), "out": out}),
        args=lambda _: ([0, 0, 4, 0, 0, 0, 0], [0, 4, 0], [2, 2]),
        compile_args={"reader": [0], "writer": [2, *card.result(32, 32).accessor_args()]},
        defines={"ELTWISE_OP": "add_tiles", "ELTWISE_OP_TYPE": "EltwiseBinaryType::ELWADD"}
        | dict.fromkeys(("IN0_SHARDED", "IN1_SHARDED", "OUT_SHARDED"), 1),
    )
    card.run(add, grid(2, 2))
    np.testing.assert_array_equal(out.read(), a + b)


def test_a_product_of_a_sharded_tensor_and_one_in_dram(card):
    a, b = card.integers(2, 64, 128, largest=15)
    left, right = card.tiles(a, shard_grid=(2, 2), shard="block"), card.tiles(b)
    out = card.result(64, 128)

    def words(core):
        first = 4 * core[1] + 2 * core[0]
        shape, strides = [1, 1, 1, 2, 4, 1], [0] * 4
        reader = [0, first, 2, 2, 2, *strides, *shape, right.address, *strides, 0, 4, 4]
        return reader, [out.address, first, 2, 2, *shape], [2]

    multiply = program(
        {
            "reader": "eltwise/binary_ng/device/kernels_ng:reader_interleaved_no_bcast.cpp",
            "writer": "eltwise/binary_ng:writer_interleaved_no_bcast.cpp",
            "compute": "eltwise/binary_ng:eltwise_binary_no_bcast.cpp",
        },
        buffers({"a": left, "b": 2, "out": 2, "absolute_a": 2}),
        args=words,
        compile_args={
            "reader": [*left.accessor_args(), *right.accessor_args(), 1],
            "writer": [*out.accessor_args(), 1],
            "compute": [1],
        },
        defines={
            "SRC_SHARDED": 1,
            "BINARY_OP": "mul_tiles",
            "BINARY_OP_TYPE": "EltwiseBinaryType::ELWMUL",
            "SFPU_OP_RELU_FAMILY_INCLUDE": 1,
            "SFPU_OP_COMPUTE_KERNEL_API_INCLUDE": 1,
            "PROCESS_LHS_ACTIVATIONS(i)": "abs_tile_init(); abs_tile(i);",
            "PROCESS_RHS_ACTIVATIONS(i)": "",
            "PROCESS_POST_ACTIVATIONS(i)": "relu_tile_init(); relu_tile(i);",
        },
    )
    card.run(multiply, grid(2, 2))
    np.testing.assert_array_equal(out.read(), (abs(a) * b).clip(0))


def test_a_chain_of_vector_operations(card):
    x = card.integers(64, 96, largest=4)
    source, out = card.tiles(x), card.result(64, 96)
    chain = program(
        {"reader": READER, "writer": WRITER, "compute": "eltwise/unary:eltwise_sfpu.cpp"},
        buffers({"in": 2, "unused": 1, "out": 2}),
        args=lambda core: ([source.address, 3, 3 * core], [out.address, 3, 3 * core], [3]),
        compile_args={"reader": source.accessor_args(), "writer": [2, *out.accessor_args()]},
        defines={
            "SFPU_OP_EXP_INCLUDE": 1,
            "SFPU_OP_RECIP_INCLUDE": 1,
            "SFPU_OP_CHAIN_0": "exp_tile_init(); exp_tile(0); recip_tile_init(); recip_tile(0);",
        },
    )
    card.run(chain, 2)
    np.testing.assert_allclose(out.read(), np.exp(-x), rtol=2**-6)


def test_where(card):
    values = [card.integers(32, 96, largest=1), *card.integers(2, 32, 96)]
    sources, out = [card.tiles(one) for one in values], card.result(32, 96)
    where = program(
        {
            "reader": "eltwise/ternary:ternary_reader_nobcast_ttt.cpp",
            "writer": WRITER,
            "compute": "eltwise/ternary:ternary_sfpu_no_bcast_ttt.cpp",
        },
        buffers({"condition": 2, "if_true": 2, "if_false": 2, "out": 2}),
        args={0: ([*(one.address for one in sources), 3, 0], [out.address, 3, 0], [3])},
        compile_args={
            "reader": [0, 1, 2, *out.accessor_args() * 3],
            "writer": [3, *out.accessor_args()],
            "compute": [1],
        },
        defines={
            "TERNARY_SFPU_OP_INIT": "where_tile_init",
            "TERNARY_SFPU_OP_FUNC": "where_tile<DataFormat::Float16_b>",
        },
    )
    card.run(where, 1)
    np.testing.assert_array_equal(out.read(), np.where(*values))


def test_typecast_to_integers(card):
    x = bfloat16(card.rng.normal(0, 50, (64, 64)))
    out = card.result(64, 64, dtype="int32")
    formats = {"in_data_format": 5, "out_data_format": 8}  # Float16_b and Int32
    typecast = program(
        {
            "reader": NAMED_READER,
            "writer": NAMED_WRITER,
            "compute": "copy/typecast:eltwise_typecast.cpp",
        },
        buffers({"in": 2, "out": ("int32", 2)}),
        args={0: {"movement": {"num_pages": 4, "start_id": 0}}},
        compile_args={"compute": formats | {"per_core_block_cnt": 4, "per_core_block_dim": 1}},
        bindings={"reader": tensors(src=card.tiles(x)), "writer": tensors(dst=out)},
        compute={"fp32_dest_acc_en": True},
    )
    card.run(typecast, 1)
    np.testing.assert_array_equal(out.read(), x.astype(np.int32))


def test_a_column_broadcast_along_the_rows(card):
    a, b = card.integers(64, 96), card.integers(64, 32)
    left, right, out = card.tiles(a), card.tiles(b), card.result(64, 96)
    subtract = program(
        {
            "reader": "data_movement/bcast:reader_bcast_w_interleaved.cpp",
            "writer": NAMED_WRITER,
            "compute": "data_movement/bcast:bcast_w.cpp",
        },
        buffers({"in0": 2, "in1": 2, "out": 2}),
        args=lambda _: (
            [left.address, 0, 0, 6, right.address, 0, 0, 0, 6, 1, 2, 3, 0],
            {"num_pages": 6, "start_id": 0},
            {"B": 1, "Ht": 2, "Wt": 3},
        ),
        compile_args={"reader": left.accessor_args() + right.accessor_args()},
        bindings={"writer": tensors(dst=out)},
        defines={
            "CHAIN_BCAST_OP": "compute_kernel_lib::BinaryFpuOp::Sub",
            "CHAIN_BCAST_DIM": "compute_kernel_lib::BroadcastDim::Col",
        },
    )
    card.run(subtract, 1)
    np.testing.assert_array_equal(out.read(), a - b[:, :1])
