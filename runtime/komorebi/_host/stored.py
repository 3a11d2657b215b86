"""A tensor or an array as the card stores it."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from komorebi._backend import Pages
from komorebi._base.formats import format_named
from komorebi._base.paging import as_array, from_pages, paging_of, to_pages
from komorebi._errors import KomorebiError
from komorebi._host.tensor import Tensor, allocation_of, index_in
from komorebi._tracing.history import History, Past


class StoredTensor:
    """A copy of a `Tensor` as it is now, even while a program is loaded, or an array put in tiles.

    An array needs no card. Its `dtype` is by default its own, or else one that holds its values.
    The result has a `dtype`, `layout`, `name`, `address` and `in_dram`, as a `Tensor` does; an
    array's `address` is None. `has_history` says whether `history` can be asked.
    """

    def __init__(self, data: Tensor | ArrayLike, dtype: DTypeLike | None = None) -> None:
        if isinstance(data, Tensor):
            if dtype is not None and format_named(dtype).name != data.dtype:
                raise ValueError(f"dtype is for arrays; this tensor is already {data.dtype}")
            allocation = allocation_of(data)
            # Shards may split a row into several pages. Here it is one again.
            self._paging = paging_of(data.shape, data.dtype, data.layout)
            self._given_shape = allocation.given_shape
            self.pages = allocation.read().reshape(self._paging.pages, -1)
            self.name, self.in_dram = data.name, data.in_dram
            self.address: int | None = data.address
            self._past: Past | None = allocation.card().past()
        else:
            self.given = array = as_array(data)
            self._paging = paging_of(array.shape, dtype or _format_for(array), "tile")
            self.name, self.in_dram, self.address, self._past = "", True, None, None
        self.has_history = bool(self._past and self.address and self._past.wrote(self.address))
        self.dtype = self._paging.format.name
        self.layout = self._paging.layout

    @cached_property
    def pages(self) -> Pages:
        """The bytes, as `[pages, page_bytes]`."""
        return to_pages(self.given, self._paging)

    @cached_property
    def values(self) -> NDArray[Any]:
        """What those bytes stand for, in the padded shape, as `Tensor.read` gives it."""
        return from_pages(self.pages, self._paging)

    @cached_property
    def given(self) -> NDArray[Any]:
        """An array's own values, before they were rounded. A tensor's, without its padding."""
        within = (1, *self._given_shape)[-self.values.ndim :]
        return self.values[tuple(map(slice, within))].reshape(self._given_shape)

    def history(self, *index: int) -> History:
        """As `Tensor.history`, for the moment of the copy. The card may have been closed since."""
        past = self._require_past()
        assert self.address
        return past.history(self.address, index_in(self._paging.shape, index))

    def first_non_finite(self) -> History | None:
        """As `Run.first_non_finite`, for the card's last run before the copy."""
        return self._require_past().first_non_finite()

    def _require_past(self) -> Past:
        if self._past is None:
            raise KomorebiError("An array has no history: give the tensor itself.")
        return self._past

    def __repr__(self) -> str:
        shape = " x ".join(map(str, self._paging.shape))
        return f"<StoredTensor: {shape} {self.dtype}, in {self.layout} pages>"


def _format_for(array: NDArray[Any]) -> str:
    """The array's own format if the card has it, or else one that holds its values."""
    if array.dtype.name in ("float16", "int32", "uint32", "uint16", "uint8"):
        return array.dtype.name
    if array.dtype.kind in "biu":
        for name in ("int32", "uint32"):
            if np.iinfo(name).min <= int(array.min()) and int(array.max()) <= np.iinfo(name).max:
                return name
    return "float32"
