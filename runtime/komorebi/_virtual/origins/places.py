"""Where values lie in a page, and how a history names their places."""

import math
from collections.abc import Sequence

import numpy as np

from komorebi._base.formats import Format, format_named
from komorebi._tracing.recording import TracedTensor

SIDE = 32
_FACE_SIDE = 16
_SHARED_EXPONENTS = 64
# By row and column, a value's position among the faces; and the way back.
POSITIONS = np.arange(SIDE * SIDE).reshape(2, 2, 16, 16).swapaxes(1, 2).reshape(SIDE, SIDE)
ROW_MAJOR = np.argsort(POSITIONS.reshape(-1))


def row_and_column(position: int) -> tuple[int, int]:
    return divmod(int(ROW_MAJOR[position]), SIDE)


def byte_of(position: int, format: Format, row_stride: int = 0) -> int:
    """The offset of a value's most significant byte, which is the one that a history follows."""
    size = format.value_bytes
    if row_stride:
        row, column = row_and_column(position)
        return row * row_stride + (column + 1) * (size or 1) - 1
    if size:
        return (position + 1) * size - 1
    return _SHARED_EXPONENTS + position // _values_in_a_byte(format)


def half_of(position: int, format: Format) -> int:
    """Which of that byte's values it is. Only in bfp4_b are there two."""
    return position % _values_in_a_byte(format)


def _values_in_a_byte(format: Format) -> int:
    return 1 if format.value_bytes else SIDE * SIDE // (format.tile_bytes - _SHARED_EXPONENTS)


def position_at(offset: int, format: Format, row_stride: int = 0, half: int = 0) -> int:
    size = format.value_bytes
    if row_stride:
        row, within = divmod(offset, row_stride)
        return int(POSITIONS[row, within // (size or 1) % SIDE])
    if size:
        return offset // size
    if offset < _SHARED_EXPONENTS:
        return offset * _FACE_SIDE
    each = _values_in_a_byte(format)
    return (offset - _SHARED_EXPONENTS) * each + half % each


def page_and_position(tensor: TracedTensor, index: Sequence[int]) -> tuple[int, int]:
    width = tensor.shape[-1]
    flat = int(np.ravel_multi_index(tuple(index), tensor.shape))
    if tensor.layout != "tile":
        return divmod(flat, values_in_page(tensor))
    row, column = divmod(flat, width)
    page = row // SIDE * (width // SIDE) + column // SIDE
    return page, int(POSITIONS[row % SIDE, column % SIDE])


def index_at(tensor: TracedTensor, page: int, offset: int, half: int) -> list[int]:
    width = values_in_page(tensor)
    row, column = page, position_at(offset, format_named(tensor.dtype), half=half)
    if tensor.layout == "tile":
        width = tensor.shape[-1]
        band, across = divmod(page, width // SIDE)
        row, column = row_and_column(column)
        row, column = band * SIDE + row, across * SIDE + column
    return [int(one) for one in np.unravel_index(row * width + column, tensor.shape)]


def values_in_page(tensor: TracedTensor) -> int:
    """Fewer than a row has, where shards split the rows."""
    return math.prod(tensor.shape) // tensor.pages


def tensor_in_words(tensor: TracedTensor) -> str:
    if tensor.name:
        return f'tensor "{tensor.name}"'
    return f"the {' x '.join(map(str, tensor.shape))} {tensor.dtype} tensor at {tensor.address:#x}"


def position_in_words(position: int) -> str:
    return "row {}, column {}".format(*row_and_column(position))


def number_in_words(value: float) -> str:
    if isinstance(value, int):
        return str(value)
    return "NaN" if math.isnan(value) else str(np.float32(value)).removesuffix(".0")
