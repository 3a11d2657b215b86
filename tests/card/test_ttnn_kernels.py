"""Readers and writers from Tenstorrent's own wheel, unchanged."""

import os
from pathlib import Path

import numpy as np
import pytest

import komorebi as km
from support import tt_metal_names

WHEEL = os.environ.get("KM_TTNN_DIR")
pytestmark = pytest.mark.skipif(not WHEEL, reason="KM_TTNN_DIR names no unpacked ttnn wheel")
ROTATE_HALF = "experimental/transformer/rotate_half"


def kernel(operation, name):
    (path,) = Path(WHEEL).glob(f"**/operations/{operation}/device/kernels/dataflow/{name}.cpp")
    return path


def tiles(*indices):
    return [km.Buffer(index, "bfloat16", 2048, 2) for index in indices]


@pytest.fixture
def session():
    with km.Session() as opened:
        yield opened


@pytest.fixture
def values():
    return np.random.default_rng(0).integers(-99, 99, (96, 128))


def test_interleaved_copy_on_six_cores(session, values):
    source = session.tensor(values, "bfloat16", "tile")
    target = session.empty(values.shape, "bfloat16", "tile")
    program = km.Program(
        "copy",
        {
            role: kernel("point_to_point", f"{role}_unary_interleaved_start_id_gen")
            for role in ("reader", "writer")
        },
        tiles(0),
        lambda core: [[tensor.address, 2, 2 * core, 2048] for tensor in (source, target)] + [[]],
        {"reader": source.accessor_args(), "writer": [0, *target.accessor_args()]},
    )
    assert session.launch(program, 6).findings == []
    assert (target.read() == values).all()


def test_raw_reader_from_another_core(session, values):
    source = session.tensor(values, "bfloat16", "tile", shard_grid=(1, 1))
    target = session.empty(values.shape, "bfloat16", "tile")
    program = km.Program(
        "fetch",
        {
            "reader": kernel("examples/example", "reader_unary"),
            "writer": kernel("point_to_point", "writer_unary_interleaved_start_id_gen"),
        },
        tiles(0),
        compile_args={"writer": [0, *target.accessor_args()]},
    )
    words = [[source.address, *session.nocs().noc_xy[0, 0], 12], [target.address, 12, 0, 2048], []]
    assert session.launch(program, [50], {50: words}).findings == []
    assert (target.read() == values).all()


def test_rotate_half_movers(session, values):
    """With no compute kernel to negate it, the halves of each row only change places."""
    source = session.tensor(values, "bfloat16", "tile")
    target = session.empty(values.shape, "bfloat16", "tile")
    program = km.Program(
        "rotate",
        {
            role: kernel(ROTATE_HALF, f"{role}_rotate_half_interleaved_start_id")
            for role in ("reader", "writer")
        },
        tiles(0, 1, 2),
        lambda row: [[tensor.address, 1, 2, 4 * row] for tensor in (source, target)] + [[]],
        {
            "reader": [0, 1, 2, 0xBF80, *source.accessor_args()],
            "writer": [0, 1, *target.accessor_args()],
        },
    )
    assert session.launch(program, range(3)).findings == []
    assert (target.read() == np.roll(values, 64, axis=1)).all()


def test_the_list_of_tt_metal_names_is_the_wheels():
    listed = tt_metal_names.LIST.read_text().split("\n", 1)[1].split()
    assert listed == tt_metal_names.names_in(WHEEL)
