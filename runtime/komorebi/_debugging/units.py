"""A core's buffers and dest registers, as arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from komorebi import _card
from komorebi._base.formats import FORMATS, format_named
from komorebi._base.paging import from_pages, paging_of
from komorebi._tracing.recording import TracedBuffer, TracedTensor

_SIDE = 32
_REGISTER_BYTES = 4 * _SIDE * _SIDE


def pages_of(buffer: TracedBuffer, data: bytes, tensors: Sequence[TracedTensor]) -> NDArray[Any]:
    """Pages of a tile's size are tiles, unless all tensors with such pages are in rows."""
    format = format_named(buffer.format)
    kind = buffer.format, buffer.page_bytes
    layouts = {one.layout for one in tensors if (one.dtype, one.page_bytes) == kind}
    stored = np.frombuffer(data, np.uint8).reshape(buffer.pages, buffer.page_bytes)
    if buffer.page_bytes == format.tile_bytes and layouts != {"row"}:
        return from_pages(stored, paging_of((buffer.pages, _SIDE, _SIDE), format.name, "tile"))
    if format.value_bytes is None or buffer.page_bytes % format.value_bytes:
        return stored.copy()
    shape = buffer.pages, buffer.page_bytes // format.value_bytes
    return from_pages(stored, paging_of(shape, format.name, "row"))


def full_pages(buffer: TracedBuffer, history: _card.History, moment: int) -> list[int]:
    pushed, popped = history.pushed_and_popped(moment, buffer.index)
    return [page % buffer.pages for page in range(popped, min(pushed, popped + buffer.pages))]


def dest(history: _card.History, moment: int, of_pack: bool) -> NDArray[Any]:
    data, code = history.dest(moment, of_pack)
    if not (count := len(data) // _REGISTER_BYTES):
        return np.zeros((0, _SIDE, _SIDE), np.float32)
    source = next(format.name for format in FORMATS.values() if format.code == code)
    dtype = (
        "float32" if "int" not in source else "int32" if source in ("int32", "uint8") else "uint32"
    )
    return from_pages(
        np.frombuffer(data, np.uint8), paging_of((count, _SIDE, _SIDE), dtype, "tile")
    )
