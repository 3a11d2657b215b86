"""ttnn's operations that need only movers, from its wheel and unchanged, against numpy."""

import os
from pathlib import Path

import numpy as np
import pytest

import komorebi as km

WHEEL = os.environ.get("KM_TTNN_DIR")
pytestmark = pytest.mark.skipif(not WHEEL, reason="KM_TTNN_DIR names no unpacked ttnn wheel")


@pytest.fixture
def session():
    with km.Session() as opened:
        yield opened


def launch(session, kernels, page_bytes, args, cores=1, pages=2, **more):
    """`kernels` are paths under ttnn's operations, in which `*` stands for any folders."""
    root = Path(WHEEL) / "ttnn"
    operations = root / "ttnn/cpp/ttnn/operations"
    files = {
        role: next(operations.glob(name.replace("*", "**") + ".cpp"))
        for role, name in zip(("reader", "writer"), kernels, strict=False)
    }
    buffers = [km.Buffer(index, "bfloat16", size, pages) for index, size in enumerate(page_bytes)]
    folders = [root, root / "ttnn", root / "ttnn/cpp"]
    program = km.Program("ttnn", files, buffers, include_paths=folders, **more)
    assert session.launch(program, cores, args).findings == []


def rows(session, *shape):
    values = np.random.default_rng(0).integers(-120, 120, shape)
    return values, session.tensor(values, "bfloat16", "row")


def test_index_fill_changes_the_pages_that_it_has_waited_for(session):
    values, source = rows(session, 6, 32)
    target = session.empty(values.shape, "bfloat16", "row")
    index = session.tensor([[3, 17, 30, 4]], "uint32", "row")
    launch(
        session,
        ["index_fill/*/reader_index_fill", "index_fill/*/writer_index_fill"],
        [64, 64, 64],
        lambda core: {
            "reader": [source.address, index.address, 0, 6, 1, 1, 0, 1],
            "writer": [target.address, 0, 6, 1, 1, 0x4000, 0, 0, 1, 0, 1, 64],
        },
        compile_args={
            "reader": [64, 16, 4, 1, *source.accessor_args(), *index.accessor_args()],
            "writer": [64, 4, 2, 1, *target.accessor_args()],
        },
    )
    values[:, [3, 17, 30, 4]] = 2
    assert np.array_equal(target.read(), values)


def test_gather_pops_its_own_pages_without_a_wait(session):
    values, source = rows(session, 4, 32)
    chosen = np.random.default_rng(1).integers(0, 32, (4, 16))
    index = session.tensor(chosen, "uint32", "row")
    target = session.empty(chosen.shape, "bfloat16", "row")
    launch(
        session,
        [
            f"data_movement/gather/*/gather_{role}_rm_single_row_single_core"
            for role in ("reader", "writer")
        ],
        [64, 64, 64],
        lambda core: {
            "reader": [index.address, 2, core, 64],
            "writer": [source.address, target.address, 2, core, 64, 64],
        },
        cores=2,
        compile_args={
            "reader": [0, 1, 2, 4, 32, 16, 2, 2, 4, 2, *index.accessor_args()],
            "writer": [0, 2, 4, 32, 16, 2, 2, 2, *source.accessor_args(), *target.accessor_args()],
        },
    )
    assert np.array_equal(target.read(), np.take_along_axis(values, chosen, 1))


def test_argmax_compares_numbers_as_bits(session):
    values, source = rows(session, 8, 96)
    target = session.empty((2, 4), "uint32", "row")
    words = [0, 1, 192, 16, 2, 4, 96, 0, *source.accessor_args(), *target.accessor_args()]
    launch(
        session,
        ["reduction/argmax/*/reader_argmax_interleaved"],
        [192, 64],
        lambda core: {"reader": [source.address, target.address]},
        compile_args={"reader": words},
    )
    assert np.array_equal(target.read().ravel(), values.argmax(1))


def test_move_reads_everything_before_any_core_writes(session):
    values = np.random.default_rng(0).integers(-99, 99, (8 * 32, 32))
    tensor = session.tensor(values, "bfloat16", "tile")
    target = session.empty(values.shape, "bfloat16", "tile")
    others = [2, 2, 4, 2, 3, *[0] * 10, 1]
    launch(
        session,
        ["data_movement/move/*/move_interleaved_with_overlap"],
        [2048],
        lambda core: {
            "reader": [tensor.address, target.address, 2 * core, 2, 0, 1, 2, 3, core == 0, *others]
        },
        cores=4,
        semaphores=[0],
        compile_args={"reader": [0, *tensor.accessor_args(), *target.accessor_args()]},
    )
    assert np.array_equal(target.read(), values)


@pytest.mark.parametrize(("before", "after"), [((6, 35), (10, 21)), ((4, 48), (6, 32))])
def test_reshape_of_rows(session, before, after):
    values, source = rows(session, *before)
    target = session.empty(after, "bfloat16", "row")
    read, written = before[1] * 2, after[1] * 2
    pages = {"read_start_page": 0, "read_end_page": before[0], "write_start_page": 0}
    launch(
        session,
        ["data_movement/reshape_view/*/rm_reshape_interleaved"],
        [256, 256],
        lambda core: {
            "reader": {"source_read_size_bytes": 192, "write_start_offset": 0, "nop": 0, **pages}
        },
        compile_args={
            "reader": {
                "src_aligned_to_64": 0,
                "src_aligned_to_16": read % 16 == 0,
                "source_page_size_bytes": read,
                "dest_page_size_bytes": written,
                "num_dest_write_slots": 4,
                "dest_slot_size_bytes": 128,
                "dest_write_size_bytes": written,
            }
        },
        bindings={
            "reader": {
                "tensor::src": source,
                "tensor::dst": target,
                "scratch::in0": 0,
                "scratch::in1": 1,
            }
        },
    )
    assert np.array_equal(target.read(), values.reshape(after))


def test_slice_from_the_middle_of_rows(session):
    values, source = rows(session, 8, 100)
    target = session.empty((4, 21), "bfloat16", "row")
    common = {
        "stick_size_offset": 128,
        "num_sticks_per_core": 4,
        "num_sticks_per_core_read": 2,
        "num_read_per_barrier": 2,
        "chunk_size": 0,
        "num_chunks_per_stick": 1,
        "last_chunk_size": 0,
    }
    start = {"start_id": 2, "src_offset_bytes": 64, "misalignment": 6, "num_dims": 1}
    launch(
        session,
        [
            "data_movement/slice/*/slice_reader_unary_unpad_dims_rm_interleaved_start_id",
            "data_movement/slice/*/slice_writer_unary_stick_layout_interleaved_start_id",
        ],
        [128, 16],
        lambda core: {
            "reader": [{"unpadded_stick_size": 42, **start, **common}, 4, 4, 0],
            "writer": {"stick_size": 42, "start_id": 0, **common},
        },
        bindings={
            "reader": {"tensor::src": source, "dfb::in": 0, "scratch::id_per_dim": 1},
            "writer": {"tensor::dst": target, "dfb::out": 0},
        },
    )
    assert np.array_equal(target.read(), values[2:6, 35:56])


def test_repeat_of_short_rows(session):
    values, source = rows(session, 5, 3)
    target = session.empty((5, 33), "bfloat16", "row")
    launch(
        session,
        ["data_movement/repeat/*/repeat_last_dim_rm_interleaved"],
        [256, 256],
        lambda core: {"reader": {"page_start": 0, "page_end": 5, "nop": 0}},
        compile_args={"reader": {"original_page_size_bytes": 6, "num_repeats": 11}},
        bindings={
            "reader": {
                "tensor::src": source,
                "tensor::dst": target,
                "scratch::in0": 0,
                "scratch::in1": 1,
            }
        },
    )
    assert np.array_equal(target.read(), np.tile(values, 11))
