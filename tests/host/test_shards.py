"""Sharded tensors, the buffers on them, and where a tensor's data may come from."""

import ctypes

import numpy as np
import pytest

import komorebi as km
from komorebi.analysis import StoredTensor

_COPIES_SHARD = """
noc_async_write(get_read_ptr(0), target.get_noc_addr(get_arg_val<uint32_t>(0)), 4096);
noc_async_write_barrier();"""


@pytest.mark.parametrize(
    ("shard", "grid", "shape", "pieces"),
    [
        ("height", (2, 1), (64, 32), {0: np.s_[:32], 1: np.s_[32:]}),
        ("width", (1, 2), (32, 64), {0: np.s_[:, :32], 12: np.s_[:, 32:]}),
        ("block", (3, 2), (64, 64), {1: np.s_[:32, 32:], 12: np.s_[32:, :32]}),
        ((32, 32), [(4, 4), (0, 0)], (32, 64), {52: np.s_[:, :32], 0: np.s_[:, 32:]}),
    ],
)
def test_each_core_holds_its_own_piece(bench, shard, grid, shape, pieces):
    values = np.arange(np.prod(shape), dtype=np.uint32).reshape(shape)
    tensor = bench.session.tensor(values, "uint32", "tile", grid, shard=shard)
    program = bench.program(
        reader=_COPIES_SHARD, buffers=[km.Buffer(0, "uint32", 4096, 1, on=tensor)]
    )
    args = {core: {"reader": [page]} for page, core in enumerate(pieces)}
    assert bench.session.launch(program, [*pieces], args).findings == []
    for page, piece in enumerate(pieces.values()):
        np.testing.assert_array_equal(bench.target.read()[32 * page :][:32], values[piece])
        [step, *_] = reversed(bench.target.history(32 * page, 1).steps)
        assert step.value == values[piece][0, 1]


def test_shards_that_split_rows_make_a_page_of_each_piece(bench, tmp_path):
    values = np.arange(4 * 48, dtype=np.uint32).reshape(4, 48)
    tensor = bench.session.tensor(values, "uint32", "row", (3, 1), shard="width")
    assert (tensor.pages, tensor.page_bytes, tensor.shard_pages) == (12, 64, 4)
    launch = bench.launch([1], reader=f"km::l1({tensor.address})[16 + 2] = 999;")
    values[1, 18] = 999
    np.testing.assert_array_equal(tensor.read(), values)
    np.testing.assert_array_equal(StoredTensor(tensor).values, values)
    assert "reader.cpp" in str(tensor.history(1, 18))
    assert "reader.cpp" not in str(tensor.history(1, 19))
    launch.trace().save(tmp_path / "split.trace")
    assert km.Trace.load(tmp_path / "split.trace").tensors[-1].pages == 12


def test_an_accessor_of_a_tensor_that_is_sharded_otherwise_is_named(bench):
    high, wide = (
        bench.session.empty((64, 64), "uint32", "tile", (2, 1), shard=way)
        for way in ("height", "width")
    )
    reads = "noc_async_read_page(1, source, get_write_ptr(0)); noc_async_read_barrier();"
    for accessor, rules in ((wide, []), (high, ["wrong-accessor"])):
        launch = bench.launch(
            reader=reads,
            compile_args={"reader": accessor.accessor_args()},
            common_args={"reader": [wide.address]},
        )
        assert [finding.rule for finding in launch.findings] == rules


def test_races_in_a_buffer_on_a_tensor_are_named(bench):
    tensor = bench.session.empty((32, 32), "uint32", "tile", (1, 1))
    launch = bench.launch(
        reader="km::l1(get_write_ptr(0))[0] = 1;",
        writer="km::l1(get_write_ptr(0))[0] = 2;",
        buffers=[km.Buffer(0, "uint32", 4096, 1, on=tensor)],
    )
    assert [finding.rule for finding in launch.findings] == ["race"]


def test_a_buffer_on_a_freed_tensor_is_refused(bench):
    tensor = bench.session.empty((32, 32), "uint32", "tile", (1, 1))
    program = bench.program(reader="", buffers=[km.Buffer(0, "uint32", 4096, 1, on=tensor)])
    tensor.free()
    with pytest.raises(km.KomorebiError, match="has been freed"):
        bench.session.launch(program, 1)


@pytest.mark.parametrize(
    ("layout", "grid", "shard", "words"),
    [
        ("tile", None, "height", "needs a shard_grid"),
        ("tile", (2, 2), "rows", "height"),
        ("tile", [(0, 0), (1, 1)], "block", "give the shard's own shape"),
        ("tile", (2, 1), (32, 32), "into 6, but shard_grid has only 2"),
        ("tile", (4, 4), (48, 32), "whole 32 x 32 tiles"),
        ("row", (5, 1), "width", "do not divide rows of 96"),
    ],
)
def test_shards_that_cannot_be_cut_are_refused(bench, layout, grid, shard, words):
    with pytest.raises(ValueError, match=words):
        bench.session.empty((64, 96), "float32", layout, grid, shard=shard)


def test_a_buffer_must_suit_its_tensor(bench):
    tensor = bench.session.empty((64, 32), "bfloat16", "tile", (2, 1))
    for format, pages, on, words in (
        ("bfloat16", 2, tensor, "a shard of its tensor has 2,048"),
        ("float16", 1, tensor, "its tensor is bfloat16"),
        ("uint32", 1, bench.source, "in DRAM"),
        ("uint32", 1, 4096, "must be a sharded tensor"),
    ):
        with pytest.raises(ValueError, match=words):
            km.Buffer(0, format, 2048, pages, on=on)


class _Exported:
    """It has DLPack alone. With `code`, its bits stand for another type."""

    def __init__(self, array, code=None):
        self._array, self._code = array, code

    def __dlpack__(self, **_):
        capsule = self._array.__dlpack__()
        if self._code is not None:
            pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
                ("PyCapsule_GetPointer", ctypes.pythonapi)
            )
            after_data_device_and_rank = 20
            address = pointer_of(capsule, b"dltensor") + after_data_device_and_rank
            ctypes.c_uint8.from_address(address).value = self._code
        return capsule

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


class _AsPyTorchsBfloat16(_Exported):
    def __array__(self, dtype=None, copy=None):
        raise TypeError("Got unsupported ScalarType BFloat16")


def test_data_may_come_by_the_array_protocol_or_by_dlpack(bench):
    values = np.arange(-12, 12, dtype=np.float32).reshape(4, 6).T

    class Offered:
        def __array__(self, dtype=None, copy=None):
            return values

    bits = (values.view(np.uint32) >> 16).astype(np.uint16)
    for data in (Offered(), _Exported(values), _AsPyTorchsBfloat16(bits, code=4)):
        np.testing.assert_array_equal(bench.session.tensor(data, "bfloat16").read(), values)
    with pytest.raises(TypeError, match="cannot be read as an array"):
        bench.session.tensor(_Exported(bits, code=3), "bfloat16")
