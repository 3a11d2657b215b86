"""Arrays to the pages that the card stores, and back."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from komorebi import _card
from komorebi._base.arguments import shown
from komorebi._base.formats import Format, format_named

_Bytes = NDArray[np.uint8]
_MOST_AXES = 64  # as in numpy
_TILE_SIDE = 32
_TILE_VALUES = _TILE_SIDE * _TILE_SIDE
# Between tiles of float32 and those whose values share exponents.
_ENCODERS = {"bfp8_b": _card.encode_bfp8, "bfp4_b": _card.encode_bfp4}
_DECODERS = {"bfp8_b": _card.decode_bfp8, "bfp4_b": _card.decode_bfp4}


@dataclass(frozen=True)
class Paging:
    """How a tensor is cut into pages. `shape` is the padded shape."""

    format: Format
    layout: str
    shape: tuple[int, ...]
    pages: int
    page_bytes: int


def paging_of(shape: object, dtype: object, layout: object) -> Paging:
    """Check a tensor's description and work out its pages."""
    format = format_named(dtype)
    if not isinstance(layout, str):
        raise TypeError(f"layout must be 'row' or 'tile', not {shown(layout)}")
    if layout not in ("row", "tile"):
        raise ValueError(f"layout must be 'row' or 'tile', not {shown(layout)}")
    padded = _padded(sizes(shape), layout)
    if layout == "tile":
        return Paging(format, layout, padded, math.prod(padded) // _TILE_VALUES, format.tile_bytes)
    if format.value_bytes is None:
        raise ValueError(f"{format.name} exists only in tiles: pass layout='tile'")
    return Paging(format, layout, padded, math.prod(padded[:-1]), padded[-1] * format.value_bytes)


def as_array(data: object) -> NDArray[Any]:
    """Any array-like of real numbers, as an array of at least one dimension."""
    try:
        array = np.atleast_1d(_imported(data))
    except ValueError as error:
        raise ValueError(f"data must be rectangular, with rows of one length: {error}") from None
    except (MemoryError, OverflowError):
        raise ValueError("data is too large for this computer's memory") from None
    if array.dtype.kind == "c":
        raise TypeError("data is complex, and the card holds real numbers: pass its parts apart")
    if array.dtype.kind in "SUT":
        raise TypeError("data must hold numbers, not text")
    if array.dtype.kind == "O":
        array = _unboxed(array)
    elif array.dtype.kind not in "biuf":
        if not np.can_cast(array.dtype, np.float32):  # ml_dtypes' bfloat16 can
            raise TypeError(f"data must hold numbers, not {array.dtype}")
        array = array.astype(np.float32)
    if array.size == 0:
        raise ValueError(f"data is empty (shape {array.shape}); a tensor needs at least one value")
    return array


def to_pages(array: NDArray[Any], paging: Paging) -> _Bytes:
    """Convert and pad `array` into a new `[pages, page_bytes]` array."""
    padded = _padded(array.shape, paging.layout)
    if padded != paging.shape:
        padding = f", which pads to {padded}," if padded != array.shape else ""
        raise ValueError(f"data of shape {array.shape}{padding} is not the tensor's {paging.shape}")
    values = _stored_values(array, paging.format)
    stored = _flat_bytes(values)
    if paging.layout == "tile":
        rows, columns = (1, *array.shape)[-2:]
        tiles = np.empty(paging.pages * _TILE_VALUES * values.itemsize, np.uint8)
        _card.tilize(stored, tiles, rows, columns, values.itemsize)
        stored = tiles
    elif np.may_share_memory(stored, array):
        stored = stored.copy()
    if encode := _ENCODERS.get(paging.format.name):
        stored = _converted(encode, stored, paging.pages * paging.page_bytes)
    return stored.reshape(paging.pages, paging.page_bytes)


def from_pages(pages: _Bytes, paging: Paging) -> NDArray[Any]:
    """A new array of the padded shape. bfloat16, bfp8_b and bfp4_b come back as float32."""
    if pages.nbytes != paging.pages * paging.page_bytes:
        raise ValueError(
            f"{pages.nbytes} bytes are not {paging.pages} pages of {paging.page_bytes} bytes"
        )
    name = paging.format.name
    count = math.prod(paging.shape)
    stored = _flat_bytes(pages)
    if decode := _DECODERS.get(name):
        stored = _converted(decode, stored, count * 4)
    if paging.layout == "tile":
        values = np.empty_like(stored)
        _card.untilize(stored, values, paging.shape[-2], paging.shape[-1], stored.size // count)
        stored = values
    if name == "bfloat16":
        stored = _converted(_card.widen_bfloat16, stored, count * 4)
    if np.may_share_memory(stored, pages):
        stored = stored.copy()
    return stored.view("float32" if name in ("bfloat16", *_DECODERS) else name).reshape(
        paging.shape
    )


def _imported(data: object) -> NDArray[Any]:
    """DLPack comes second, since `__array__` may be able to fetch from another device."""
    exports = hasattr(data, "__dlpack__")
    try:
        if hasattr(data, "__array__") or not exports:
            return np.asarray(data)
    except (TypeError, RuntimeError):  # as from PyTorch, for a bfloat16
        if not exports:
            raise
    try:
        if (bits := _card.bfloat16_bits(data)) is not None:
            return np.asarray(bits.astype(np.uint32) << 16).view(np.float32)
        return np.from_dlpack(data)  # type: ignore[arg-type]
    except (TypeError, RuntimeError, BufferError):
        raise TypeError(
            f"this {type(data).__name__} cannot be read as an array. It must be in this computer's "
            "own memory, and hold a type that numpy has or bfloat16. For a PyTorch tensor, pass "
            "tensor.detach().cpu()"
        ) from None


def sizes(shape: Any) -> tuple[int, ...]:
    try:
        given = tuple(islice(shape, _MOST_AXES + 1)) if np.iterable(shape) else (shape,)
        if isinstance(shape, str | bytes) or any(isinstance(size, bool) for size in given):
            raise TypeError
        checked = tuple(operator.index(size) for size in given)
    except TypeError:
        raise TypeError(
            f"shape must be whole numbers, such as (64, 32), not {shown(shape)}"
        ) from None
    if not checked or min(checked) < 1:
        raise ValueError(f"shape needs one or more sizes, each at least 1, not {shown(checked)}")
    if len(checked) > _MOST_AXES or max(checked) >= 2**64:
        raise ValueError(f"no array can have the shape {shown(checked)}")
    return checked


def _padded(shape: tuple[int, ...], layout: str) -> tuple[int, ...]:
    if layout == "row":
        return shape
    matrix = (1, *shape)[-2:]  # a vector is a matrix of one row
    return (*shape[:-2], *(size + -size % _TILE_SIDE for size in matrix))


def _unboxed(array: NDArray[Any]) -> NDArray[Any]:
    """An array of Python objects, as numbers."""
    for value in array.flat:
        if isinstance(value, list | tuple | np.ndarray):
            raise ValueError("data must be rectangular, with rows of one length")
        if not hasattr(value, "__float__") or isinstance(value, complex | np.flexible | type):
            raise TypeError(f"data must be an array of real numbers, but holds {value!r:.60}")
    try:
        return array.astype(np.float64)
    except OverflowError:
        raise ValueError("data holds a number too large for any format") from None


def _stored_values(array: NDArray[Any], format: Format) -> NDArray[Any]:
    """The values as stored, in their own order. Exponents are shared later, in tiles."""
    if "int" in format.name:
        if array.dtype.kind == "f":
            array = _whole(array, format)
        return array.astype(format.name, copy=False)
    with np.errstate(over="ignore", invalid="ignore"):  # too large a value becomes an infinity
        floats = array.astype("float16" if format.name == "float16" else "float32", copy=False)
    if format.name == "bfloat16":
        rounded = _converted(_card.round_to_bfloat16, _flat_bytes(floats), floats.size * 2)
        return rounded.view(np.uint16)
    return floats


def _whole(array: NDArray[Any], format: Format) -> NDArray[np.int64]:
    """Floats cut towards zero. They then wrap as integers do, on every processor."""
    if not (float(array.min()) >= -(2.0**63) and float(array.max()) < 2.0**63):
        raise ValueError(
            f"data holds a NaN, an infinity or a value past 2**63, which has no {format.name} form"
        )
    return array.astype(np.int64)


def _flat_bytes(array: NDArray[Any]) -> _Bytes:
    return np.require(array, requirements=["C", "A"]).reshape(-1).view(np.uint8)


def _converted(convert: Callable[[_Bytes, _Bytes], None], source: _Bytes, size: int) -> _Bytes:
    target = np.empty(size, np.uint8)
    convert(source, target)
    return target
