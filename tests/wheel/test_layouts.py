"""ttnn's operations that move values and leave them as they are."""

import numpy as np

from support.wheel import buffers, grid, needs_wheel, program, tensors

pytestmark = needs_wheel

READER = "eltwise/unary:reader_unary_interleaved_start_id_metal2.cpp"
WRITER = "eltwise/unary:writer_unary_interleaved_start_id_metal2.cpp"


def pages(count, first=0):
    return {"num_pages": count, "start_id": first}


def test_transpose(card):
    x = card.integers(64, 96)
    out = card.result(96, 64)
    start = dict.fromkeys(("start_id", "start_ht", "start_wt"), 0)
    transpose = program(
        {
            "reader": "data_movement/transpose:reader_unary_transpose_wh_interleaved_start_id.cpp",
            "writer": WRITER,
            "compute": "data_movement/transpose:transpose_wh_metal2.cpp",
        },
        buffers({"in0": 2, "out": 2}),
        args={0: (start | {"num_tiles": 6, "Ht": 2, "Wt": 3, "HtWt": 6}, pages(6), {"NHtWt": 6})},
        bindings={
            "reader": tensors(src=card.tiles(x)),
            "writer": tensors(dst=out),
            "compute": {"dfb::cb_in": 0, "dfb::cb_out": 1},
        },
    )
    card.run(transpose, 1)
    np.testing.assert_array_equal(out.read(), x.T)


def test_tilize(card):
    x = card.integers(64, 96)
    out = card.result(64, 96)
    rows = {"num_rows": 64, "num_tiles_per_block": 3, "block_width_size": 192}
    row = {"tile_height": 32, "num_pages_in_row": 1, "size_of_valid_data_in_last_page_in_row": 192}
    tilize = program(
        {
            "reader": "data_movement/tilize:reader_unary_stick_layout_split_rows_multicore.cpp",
            "writer": WRITER,
            "compute": "data_movement/tilize/device/kernels:tilize.cpp",
        },
        buffers({"in": 3, "out": 3}),
        args={0: (rows | {"num_full_blocks_in_row": 1, "start_page_id": 0}, pages(6), [])},
        compile_args={"reader": row, "compute": [0, 1, 2, 3]},
        bindings={
            "reader": tensors(src=card.session.tensor(x, "bfloat16")),
            "writer": tensors(dst=out),
        },
    )
    card.run(tilize, 1)
    np.testing.assert_array_equal(out.read(), x)


def test_untilize(card):
    x = card.integers(64, 96)
    out = card.session.empty(x.shape, "bfloat16")
    blocks = {"tile_height": 32, "num_blocks_across_height": 2, "num_tiles_per_output_block": 3}
    blocks |= {"num_output_columns_of_blocks": 1, "num_blocks_per_output_column_row": 1}
    untilize = program(
        {
            "reader": "data_movement/untilize:reader_unary_start_id_metal2.cpp",
            "writer": "data_movement/untilize:writer_unary_stick_layout_split_rows_single_core.cpp",
            "compute": "data_movement/untilize:untilize_metal2.cpp",
        },
        buffers({"in": 3, "out": 3}),
        args={0: {"reader": {"num_tiles": 6, "start_id": 0}}},
        compile_args={
            "writer": blocks | {"output_single_block_width_size": 192},
            "compute": {"per_core_block_cnt": 2, "per_core_block_tile_cnt": 3},
        },
        bindings={
            "reader": tensors(src=card.tiles(x)),
            "writer": tensors(dst=out),
            "compute": {"dfb::src": 0},
        },
    )
    card.run(untilize, 1)
    np.testing.assert_array_equal(out.read(), x)


def test_concat_side_by_side(card):
    parts = card.integers(64, 32), card.integers(64, 64)
    out = card.result(64, 96)
    start = {"num_tiles": 3, "start_tensor": 0, "start_tensor_id": 0}
    concat = program(
        {"reader": "data_movement/concat:reader_concat_interleaved_start_id.cpp", "writer": WRITER},
        buffers({"in": 2}),
        args=lambda row: ([1, 2, row, 2 * row, start], pages(3, 3 * row), []),
        bindings={
            "reader": tensors(inputs=[card.tiles(one) for one in parts]),
            "writer": tensors(dst=out) | {"dfb::out": 0},
        },
    )
    card.run(concat, 2)
    np.testing.assert_array_equal(out.read(), np.hstack(parts))


def test_slice(card):
    x = card.integers(96, 128)
    out = card.result(64, 64)
    cut = program(
        {
            "reader": "data_movement/slice:reader_unary_unpad_dims_interleaved_start_id.cpp",
            "writer": "data_movement/slice:writer_unary_interleaved_start_id.cpp",
        },
        buffers({"in": 2, "counters": ("uint32", 1, 16)}),
        args={0: ([0, 0, {"start_id": 5, "num_tiles": 4}], pages(4), [])},
        compile_args={"reader": {"num_dims": 2}},
        common_args={"reader": [2, 2, 2, 4]},  # the tiles taken on each axis, and those skipped
        bindings={
            "reader": tensors(src=card.tiles(x)) | {"scratch::id_per_dim": 1},
            "writer": tensors(dst=out) | {"dfb::out": 0},
        },
    )
    card.run(cut, 1)
    np.testing.assert_array_equal(out.read(), x[32:, 32:96])


def test_pad(card):
    x = card.integers(32, 64)
    out = card.result(64, 96)
    kept = {"num_unpadded_W": 1, "num_unpadded_Z": 1, "num_unpadded_Yt": 1, "num_unpadded_Xt": 2}
    added = {"num_padded_Wt": 0, "num_padded_Zt": 0, "num_padded_Yt": 3, "num_padded_Xt": 1}
    pad = program(
        {"reader": READER, "writer": "data_movement/pad:writer_unary_pad_dims_interleaved.cpp"},
        buffers({"in": 2, "padding": 1}),
        args={0: (pages(2), kept | added | {"pad_value": 0x3F00_3F00}, [])},
        bindings={
            "reader": tensors(src=card.tiles(x)),
            "writer": tensors(dst=out) | {"dfb::out0": 0, "scratch::pad": 1},
        },
    )
    card.run(pad, 1)
    np.testing.assert_array_equal(out.read(), np.pad(x * 1.0, (0, 32), constant_values=0.5))


def test_embedding(card):
    table, tokens = card.integers(50, 64), card.rng.integers(0, 50, (2, 16))
    out = card.session.empty((32, 64), "bfloat16")
    sizes = {"input_page_size": 64, "rows_per_block": 16, "input_block_size_bytes": 64}
    sizes |= {"weight_stick_size": 128, "chunk_size": 128, "last_chunk_size": 128, "num_chunks": 1}
    embedding = program(
        {
            "reader": "embedding:embeddings.cpp",
            "writer": "../kernel:writer_unary_stick_layout_interleaved_start_id_metal2.cpp",
        },
        buffers({"in0": ("bfloat16", 2, 128), "tokens": ("uint32", 1, 64)}),
        args=lambda row: (
            {"batch_offset": row, "weights_offset": 0, "index_idx": 0, "num_rows": 16},
            {"stick_size": 128, "num_sticks": 16, "start_id": 16 * row},
            [],
        ),
        compile_args={"reader": sizes},
        bindings={
            "reader": {"scratch::in1": 1}
            | tensors(
                input=card.session.tensor(tokens, "uint32"),
                weights=card.session.tensor(table, "bfloat16"),
            ),
            "writer": tensors(dst=out) | {"dfb::out0": 0},
        },
    )
    card.run(embedding, 2)
    np.testing.assert_array_equal(out.read(), table[tokens.ravel()])


def test_into_shards_and_back(card):
    """Blocks of 2 x 2 tiles, of which those at the right and at the bottom are not full."""
    x = card.integers(96, 96)
    shards, out = card.result(96, 96, shard_grid=(2, 2), shard="block"), card.result(96, 96)

    def block(core):
        x, y = core
        return (
            2 - y,
            2 - x,
            {"block_num_tiles": 4, "start_id_base": 6 * y, "start_id_offset": 2 * x},
        )

    def scatter(core):
        high, wide, reader = block(core)
        reader |= {"block_height_tiles": high, "block_width_tiles": wide}
        reader |= {"input_width_offset_tiles": 3, "padded_offset_bytes": 2048 * (2 - wide)}
        return reader, {"num_units": 4}, []

    def gather(core):
        high, wide, writer = block(core)
        writer |= {"unpadded_block_height_tiles": high, "unpadded_block_width_tiles": wide}
        writer |= {"block_height_tiles": 2, "block_width_tiles": 2, "output_width_tiles": 3}
        return {"num_tiles_per_core": 4}, writer, []

    there = program(
        {
            "reader": "data_movement:reader_unary_sharded_blocks_interleaved_start_id_metal2.cpp",
            "writer": "data_movement/sharded:writer_unary_sharded_metal2.cpp",
        },
        buffers({"in": shards}),
        args=scatter,
        compile_args={"reader": {"num_readers": 4, "tile_bytes": 2048}},
        bindings={"reader": tensors(src=card.tiles(x)), "writer": {"dfb::out": 0}},
    )
    back = program(
        {
            "reader": "eltwise/unary:reader_unary_sharded_metal2.cpp",
            "writer": "data_movement:writer_unary_sharded_blocks_interleaved_start_id_metal2.cpp",
        },
        buffers({"in": shards}),
        args=gather,
        bindings={"writer": tensors(dst=out) | {"dfb::out": 0}},
    )
    card.run(there, grid(2, 2))
    np.testing.assert_array_equal(shards.read(), x)
    card.run(back, grid(2, 2))
    np.testing.assert_array_equal(out.read(), x)


def test_from_blocks_to_columns(card):
    """Each core walks its own shard, and writes each page to the core that is to have it."""
    x = card.integers(96, 96)
    source = card.tiles(x, shard_grid=(2, 2), shard="block")
    out = card.result(96, 96, shard_grid=[(5, 1), (0, 0), (3, 7)], shard="width")
    sizes = ("src_page_size", "dst_page_size", "transfer_size")
    widths = ("logical_width", "src_width", "dst_width")
    fixed = dict.fromkeys(sizes + widths, 2048) | {"is_reader": 1, "page_to_page": 1}
    reshard = program(
        {"reader": "data_movement/sharded:nd_reshard_copy_local_shards.cpp"},
        args=lambda core: {
            "reader": {"first_shard_id": source.shard_cores.index(core)}
            | {"num_shards": 4, "shard_id_stride": 4}
        },
        compile_args={"reader": fixed},
        bindings={"reader": tensors(input=source, output=out)},
    )
    card.run(reshard, list(source.shard_cores))
    np.testing.assert_array_equal(out.read(), x)
