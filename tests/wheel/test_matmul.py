"""ttnn's matrix products."""

from dataclasses import replace

import numpy as np
import pytest

from support.wheel import buffers, grid, needs_wheel, program, tensors

pytestmark = needs_wheel

READERS = {
    "sends": "matmul:reader_bmm_tile_layout_in0_sender_padding.cpp",
    "receives": "matmul:reader_bmm_tile_layout_in0_receiver.cpp",
}
WRITERS = {
    "sends": "matmul:reader_bmm_tile_layout_in1_sender_writer_padding.cpp",
    "receives": "matmul:reader_bmm_tile_layout_in1_receiver_writer_padding.cpp",
}
COLUMNS, ROWS = 3, 2
M, K, N = 3, 6, 5  # in tiles, so the last row and column of cores have half a block
BLOCKS = K // 2
LAST_TILE_WIDTH = 20  # of a; its sender overwrites the rest with zeros


def multicast_matmul(card, a, b, bias, out, switches):
    """Each core makes 2 x 2 tiles, a row at a time, from blocks of 2 x 2.

    The left column multicasts blocks of `a` along the rows, and the top row `b` down the columns.
    """
    declared = buffers({"in0": 8, "in1": 8, "bias": 2, "out": 4 if out.in_dram else out})
    # As in ttnn, the partial sums are kept where the results will go.
    results = declared[-1]
    declared.append(replace(results, index=4, name="intermed0", on=results.on or results))
    names = {f"cb_{one.name}": one.index for one in declared}
    names |= {"cb_sparsity": 6, "cb_in0_transposed": 7, "num_active": 0, "bias_ntiles": 2}
    relu6 = {"activation_type": 5} | {f"activation_param{n}": 0 for n in range(3)}
    accessor = a.accessor_args()
    out_strides = [1, N, 2, N, 2, 2 * N, 2, 1, 2, M * N]
    reader = {
        "sends": [
            *(1, K, 2, 2 * K, 2, 2, 4, LAST_TILE_WIDTH, 0, 0, 0, 0),  # strides and blocks
            *(BLOCKS, 1, 1, 0, 1, COLUMNS - 1, COLUMNS - 1),  # semaphores and receivers
            *(M * K, 1, 1, 0, 0, 0, 1, 0, 0, *accessor, *accessor, 0),  # one dense batch
        ],
        "receives": [4, BLOCKS, 1, 1, 0, 1, 1, 0],
    }
    writer = {
        "sends": [
            *(1, N, 2 * N, 2, 2, 2, 4),
            *(BLOCKS, 1, 1, 2, 3, ROWS - 1, ROWS - 1),
            *(K * N, 1, 1, 0, 0, *out_strides, 1, 0, 0, 0),
            *(*accessor, *accessor, *out.accessor_args(), *accessor),
        ],
        "receives": [4, BLOCKS, 1, 1, 2, 3, 1, *out_strides, 2, 0, *out.accessor_args()],
    }
    compute = [2, 2, 4, 2, 1, 4, 2, BLOCKS, 1, 1, 1, 2, 2, 1, 4, 0, 0, 0, 1, relu6]

    def words(core):
        (x, y), at = core, card.noc_xy
        high, wide = min(2, M - 2 * y), min(2, N - 2 * x)
        place = [out.address, 2 * (y * N + x)]
        edges = [high, 1, 2 * (2 - high), 1, 1, wide, 2048 * (2 - wide), 0]
        along = [a.address, 2 * y * K, *at[1, y], *at[COLUMNS - 1, y], high, 0]
        # A writer is on NoC 1, where a rectangle starts at its far corner.
        down = [b.address, 2 * x, *at[x, ROWS - 1], *at[x, 1], 0, *place, wide, *edges]
        return (
            at[0, y] if x else along,
            [*at[x, 0], *place, 2, *edges, 1, 1] if y else [*down, bias.address, 2 * x, 1],
            [],
        )

    parts = {}
    for x, y in grid(COLUMNS, ROWS):
        jobs = ("receives" if x else "sends", "receives" if y else "sends")
        parts.setdefault(jobs, []).append((x, y))
    programs = {
        program(
            {
                "reader": READERS[reads],
                "writer": WRITERS[writes],
                "compute": "matmul:bmm_large_block_zm_fused_bias_activation.cpp",
            },
            declared,
            args=words,
            compile_args={
                "reader": [*reader[reads], names],
                "writer": [*writer[writes], names],
                "compute": [*compute, names],
            },
            defines=dict.fromkeys(switches.split(), 1),
            semaphores=[0] * 4,
        ): cores
        for (reads, writes), cores in parts.items()
    }
    card.run(programs)


@pytest.mark.parametrize(
    ("switches", "sharding"),
    [
        ("FUSE_BIAS PACKER_L1_ACC SFPU_ACTIVATION", {}),
        ("OUT_SHARDED", {"shard_grid": (COLUMNS, ROWS), "shard": "block"}),
    ],
    ids=["bias and relu6", "sharded result"],
)
def test_the_multicast_matmul(card, switches, sharding):
    a, b, bias = (card.integers(32 * h, 32 * w, largest=1) for h, w in ((M, K), (K, N), (1, N)))
    out = card.result(32 * M, 32 * N, **sharding)
    multicast_matmul(card, *map(card.tiles, (a, b, bias)), out, switches)
    inner = 32 * (K - 1) + LAST_TILE_WIDTH
    product = a[:, :inner] @ b[:inner]
    expected = (product + bias[0]).clip(0, 6) if "BIAS" in switches else product
    np.testing.assert_array_equal(out.read(), expected)


def test_a_batch_of_products_a_tile_at_a_time(card):
    a, b = card.integers(2, 64, 96, largest=1), card.integers(2, 96, 32, largest=1)
    out = card.result(2, 64, 32)
    sizes = {"Mt": 2, "Kt": 3, "Nt": 1, "MtKt": 6, "KtNt": 3, "MtNt": 2, "batch": 2, "bcast_B": 0}
    product = program(
        {
            "reader": "matmul:reader_bmm_8bank_output_tiles_partitioned_metal2.cpp",
            "writer": "matmul:writer_unary_interleaved_start_id.cpp",
            "compute": "matmul:bmm_metal2.cpp",
        },
        buffers({"in0": 2, "in1": 2, "out": 2}),
        args=lambda core: (
            sizes | {"output_tile_start_id": 2 * core, "num_output_tiles": 2},
            {"start_id": 2 * core, "num_pages": 2},
            {"batch": 1, "Mt": 1, "Kt": 3, "Nt": 2},
        ),
        compile_args={"reader": {"in0_last_ktile_w": 0, "in0_last_ktile_h": 0}},
        bindings={
            "reader": tensors(in0=card.tiles(a), in1=card.tiles(b)),
            "writer": tensors(output=out),
        },
    )
    card.run(product, 2)
    np.testing.assert_array_equal(out.read(), a @ b)
