"""Arrays to pages and back, against plain numpy."""

import enum

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import komorebi as km
from komorebi._base.formats import format_named
from komorebi._base.paging import as_array, from_pages, paging_of, to_pages

PLAIN = ["float32", "float16", "int32", "uint32", "uint16", "uint8"]
seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
shapes = st.tuples(
    st.lists(st.integers(1, 3), max_size=2), st.integers(1, 70), st.integers(1, 70)
).map(lambda parts: (*parts[0], *parts[1:]))
seeds = st.integers(0, 2**32 - 1)


def store(data, dtype, layout):
    array = as_array(data)
    paging = paging_of(array.shape, dtype, layout)
    return to_pages(array, paging), paging


def round_trip(data, dtype, layout="row"):
    return from_pages(*store(data, dtype, layout))


def pad(array):
    return np.pad(array, [(0, 0)] * (array.ndim - 2) + [(0, -n % 32) for n in array.shape[-2:]])


def in_faces(padded):
    columns = padded.shape[-1] // 32
    return padded.reshape(-1, 2, 16, columns, 2, 16).transpose(0, 3, 1, 4, 2, 5).reshape(-1, 1024)


@seeded
@given(shapes, st.sampled_from(PLAIN), seeds)
def test_tiles_are_padded_faces(shape, dtype, seed):
    array = np.random.default_rng(seed).integers(1, 250, shape).astype(dtype)
    pages, paging = store(array, dtype, "tile")
    assert pages.shape == (paging.pages, format_named(dtype).tile_bytes)
    np.testing.assert_array_equal(pages.view(dtype), in_faces(pad(array)))
    np.testing.assert_array_equal(from_pages(pages, paging), pad(array), strict=True)


@seeded
@given(shapes, st.sampled_from(PLAIN), seeds)
def test_a_row_is_a_page_of_its_own_memory(shape, dtype, seed):
    array = np.random.default_rng(seed).integers(1, 250, shape).astype(dtype)
    pages, paging = store(array, dtype, "row")
    back = from_pages(pages, paging)
    np.testing.assert_array_equal(pages.view(dtype), array.reshape(-1, shape[-1]))
    np.testing.assert_array_equal(back, array, strict=True)
    assert not np.shares_memory(pages, array)
    assert not np.shares_memory(pages, back)


@seeded
@given(shapes, st.sampled_from([*PLAIN, "bfloat16", "bfp8_b", "bfp4_b"]), seeds)
def test_strides_and_byte_order_do_not_matter(shape, dtype, seed):
    array = np.random.default_rng(seed).uniform(0, 99, shape).astype(np.float32)
    expected = store(array, dtype, "tile")[0]
    spread = np.repeat(array, 2, axis=-1)[..., ::2]
    for twin in (np.asfortranarray(array), spread, array.astype(">f4"), array.tolist()):
        np.testing.assert_array_equal(store(twin, dtype, "tile")[0], expected)


def test_bfloat16_rounds_to_nearest_even():
    upper = np.arange(0x7F80, dtype=np.uint32)
    for lower, step in [(0, 0), (0x7FFF, 0), (0x8000, upper & 1), (0x8001, 1)]:
        for sign in (0, 0x8000):
            values = ((upper | sign) << 16 | lower).view(np.float32)
            back = round_trip(values, "bfloat16").view(np.uint32)
            np.testing.assert_array_equal(back, ((upper | sign) + step) << 16)


def test_bfloat16_keeps_every_nan():
    nans = np.array([0x7F800001, 0x7FFFFFFF, 0xFFFFFFFF], np.uint32).view(np.float32)
    assert np.isnan(round_trip(nans, "bfloat16")).all()


@seeded
@given(shapes, seeds, st.integers(-100, 100), st.sampled_from([8, 4]))
def test_each_face_row_is_rounded_to_its_largest_exponent(shape, seed, scale, bits):
    array = np.random.default_rng(seed).integers(-999, 999, shape) * 2.0**scale
    blocks = pad(array).reshape(-1, 16)
    step = np.ldexp(1.0, np.frexp(np.abs(blocks).max(axis=1, keepdims=True))[1] - (bits - 1))
    most = 2 ** (bits - 1) - 1
    expected = np.clip(np.rint(blocks / step), -most, most) * step
    stored = round_trip(array, f"bfp{bits}_b", "tile")
    np.testing.assert_array_equal(stored.reshape(-1, 16), expected)


def test_bfp8_stores_exponents_then_signs_and_magnitudes():
    pages, _ = store([[1.0, -0.5, -1e-9]], "bfp8_b", "tile")
    assert pages[0, :2].tolist() == [127, 0]
    assert pages[0, 64:68].tolist() == [64, 0x80 | 32, 0, 0]


def test_bfp4_stores_the_first_of_two_values_in_the_lower_half():
    pages, _ = store([[1.0, -0.5, -1e-9, 1.75]], "bfp4_b", "tile")
    assert (pages.shape, pages[0, 0], pages[0, 64:66].tolist()) == ((1, 576), 127, [0xA4, 0x70])


_DATA_TYPE = enum.Enum("DataType", "BFLOAT16 BFLOAT8_B BFLOAT4_B UINT32 FP8_E4M3")


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("bfloat8_b", "bfp8_b"),
        ("ttnn.bfloat4_b", "bfp4_b"),
        ("Float16_b", "bfloat16"),
        ("Float16", "float16"),
        ("tt::DataFormat::Bfp4_b", "bfp4_b"),
        ("DataFormat::UInt16", "uint16"),
        (str(_DATA_TYPE.BFLOAT16), "bfloat16"),
        (_DATA_TYPE.BFLOAT8_B, "bfp8_b"),
        (_DATA_TYPE.UINT32, "uint32"),
    ],
)
def test_a_format_may_have_ttnns_name(given, name):
    assert paging_of((1, 1), given, "tile").format.name == name
    assert km.Buffer(0, given, 4096, 1).format == name


def test_integers_wrap_and_floats_are_cut():
    assert round_trip([-1, 2**32 + 5], "uint32").tolist() == [2**32 - 1, 5]
    assert round_trip([-1.0, 2.9], "uint32").tolist() == [2**32 - 1, 2]
    assert round_trip([True, False], np.uint8).tolist() == [1, 0]


def test_shapes_are_padded_plain_ints():
    paging = paging_of(np.array([3, 40, 40]), np.dtype("float32"), "tile")
    assert (paging.shape, paging.pages, paging.page_bytes) == ((3, 64, 64), 12, 4096)
    assert {type(size) for size in paging.shape} == {int}
    assert paging_of(40, "bfloat16", "tile").shape == (32, 64)
    assert round_trip(range(40), "int32", "tile")[0, :40].tolist() == list(range(40))


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (((2, 2), "float64", "row"), ValueError, "no format 'float64'.*'bfloat16'"),
        (((2, 2), _DATA_TYPE.FP8_E4M3, "tile"), ValueError, "no format 'FP8_E4M3'"),
        (((2, 2), "Bfp8", "tile"), ValueError, "no format 'Bfp8'.*'bfp8_b'"),
        (((2, 2), float, "row"), TypeError, "'bfloat16'"),
        (((2, 2), "uint8", "tiled"), ValueError, "'row' or 'tile'"),
        (((2, 2), "uint8", None), TypeError, "'row' or 'tile'"),
        (((2, 2), "bfp8_b", "row"), ValueError, "layout='tile'"),
        (((2, 2.5), "uint8", "row"), TypeError, "whole numbers"),
        (((2, 0), "uint8", "row"), ValueError, "at least 1"),
        (((), "uint8", "row"), ValueError, "one or more"),
    ],
)
def test_a_bad_description_is_named(arguments, error, words):
    with pytest.raises(error, match=words):
        paging_of(*arguments)


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        ([[1, 2], [3]], ValueError, "rectangular"),
        (["1", "2"], TypeError, "not text"),
        ([1j], TypeError, "complex"),
        ([], ValueError, "empty"),
        (None, TypeError, "None"),
        ({1: 2}, TypeError, "real numbers"),
        (np.zeros(2, "datetime64[s]"), TypeError, "datetime64"),
        ([1.0, np.nan], ValueError, "NaN.*int32"),
    ],
)
def test_bad_data_is_named(data, error, words):
    with pytest.raises(error, match=words):
        store(data, "int32", "row")


def test_data_must_pad_to_the_tensors_shape():
    paging = paging_of((40, 40), "uint8", "tile")
    assert to_pages(np.ones((33, 64)), paging).sum() == 33 * 64
    with pytest.raises(ValueError, match=r"\(20, 40\), which pads to \(32, 64\).*\(64, 64\)"):
        to_pages(np.ones((20, 40)), paging)
