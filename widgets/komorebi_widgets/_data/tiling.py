"""A tensor's pages, with what TileView says of them: padding, an overview and differences."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from komorebi import Tensor
from komorebi.analysis import StoredTensor
from komorebi_widgets._view import Json, encoded
from komorebi_widgets._words import counted

SIDE = 32
# A tile is one piece. A longer row is inspected a piece at a time.
PIECE = SIDE * SIDE
LEVELS = 64
NOT_FINITE, PADDING = 254, 255
_MOST_PIXELS = 128 * 256


class Tiling:
    """Leading dimensions are stacked, so that the tensor is one matrix."""

    def __init__(self, data: Any, dtype: Any) -> None:
        if isinstance(data, StoredTensor) and dtype is not None:
            raise ValueError(f"dtype is for arrays; this StoredTensor is already {data.dtype}")
        self.stored = stored = data if isinstance(data, StoredTensor) else StoredTensor(data, dtype)
        self.address, self.in_dram = stored.address, stored.in_dram
        on_card = stored.address is not None
        self._was_narrowed = (
            not on_card and dtype is None and not np.can_cast(stored.given.dtype, np.float32)
        )
        self.dtype, self.layout, self.pages = stored.dtype, stored.layout, stored.pages
        self.shape, self.given_shape = stored.values.shape, stored.given.shape
        self.tiled = self.layout == "tile"
        self.values = stored.values.reshape(-1, self.shape[-1])
        self.pieces_per_page = 1 if self.tiled else -(-self.values.shape[1] // PIECE)
        self.expected: NDArray[Any] | None = None
        self.differs = np.zeros(self.values.shape, bool)
        self.errors = np.zeros((0, 0), np.float32)

    @property
    def real(self) -> NDArray[np.bool_]:
        """Which values are not padding."""
        real = np.zeros(self.shape, bool)
        real[self._within(self.given_shape)] = True
        return real.reshape(self.values.shape)

    def compare(self, expected: Any, rtol: float, atol: float) -> None:
        stored = StoredTensor(expected)
        array = stored.values if isinstance(expected, Tensor) else stored.given
        if self._was_narrowed and self.dtype == "float32":
            # The rounding was the view's own doing, and must not count as a difference.
            with np.errstate(over="ignore"):
                array = array.astype(np.float32)
        shape = self.shape
        padded = _in_whole_tiles(array.shape) if self.tiled else array.shape
        # Data that was read back from a tensor has its padding, which `expected` may lack.
        fits = self.given_shape == shape or array.shape in (shape, self.given_shape)
        if padded != shape or not fits:
            raise ValueError(f"expected has shape {array.shape}, and the data {self.given_shape}")
        if self.given_shape == shape:
            self.given_shape = array.shape
        within = self._within(array.shape)
        wanted = np.zeros(shape, np.result_type(array.dtype, self.values.dtype, np.float32))
        wanted[within] = array
        found = self.values.reshape(shape)
        differs = np.zeros(shape, bool)
        differs[within] = found[within] != wanted[within]
        self.errors = np.zeros(self.values.shape, np.float32)
        # The slower arithmetic is kept to the values that are not simply equal.
        found, sought = found[differs].astype(wanted.dtype), wanted[differs]
        with np.errstate(all="ignore"):
            errors = np.abs(found - sought)
            close = np.isfinite(sought) & (errors <= atol + rtol * np.abs(sought))
            close |= np.isnan(found) & np.isnan(sought)
            errors[np.isnan(errors)] = np.inf
            errors[close] = 0
            self.errors.reshape(shape)[differs] = errors
        differs[differs] = ~close
        self.differs = differs.reshape(self.values.shape)
        self.expected = wanted.reshape(self.values.shape)

    def worst(self) -> tuple[int, int]:
        """The row and column of the largest difference."""
        if not self.differs.any():
            return 0, 0
        at = self.errors.argmax() if self.errors.any() else self.differs.argmax()
        return divmod(int(at), self.values.shape[1])

    def locate(self, row: int, column: int) -> tuple[int, int]:
        """A value's page, and its place there, counting row by row."""
        if not self.tiled:
            return row, column
        page = row // SIDE * (self.values.shape[1] // SIDE) + column // SIDE
        return page, row % SIDE * SIDE + column % SIDE

    def index_of(self, page: int, place: int) -> tuple[int, ...]:
        """The other way, to an index in the padded shape."""
        width = self.values.shape[1]
        row, column = page, min(place, width - 1)
        if self.tiled:
            band, across = divmod(page, width // SIDE)
            row, column = band * SIDE + place // SIDE % SIDE, across * SIDE + place % SIDE
        return tuple(map(int, np.unravel_index(row * width + column, self.shape)))

    def differences_by_page(self) -> NDArray[np.intp]:
        rows, columns = self.values.shape
        if self.tiled:
            by_band = self.differs.reshape(rows // SIDE, SIDE, columns).sum(axis=1, dtype=np.uint8)
            return np.asarray(by_band.reshape(-1, SIDE).sum(axis=1, dtype=np.intp))
        return np.asarray(self.differs.sum(axis=1))

    def summary(self) -> str:
        unit = "tile" if self.tiled else "row"
        total, wrong = math.prod(self.given_shape), int(np.count_nonzero(self.differs))
        if self.expected is None:
            padding = self.values.size - total
            size = f"{counted(len(self.pages), unit)} of {self.pages.shape[1]:,} bytes"
            return f"{size}." + (f" {padding:,} of the values are padding." if padding else "")
        if not wrong:
            return "Every value is as expected."
        row, column = self.worst()
        pages = np.count_nonzero(self.differences_by_page())
        place = [int(n) for n in np.unravel_index(row, self.shape[:-1])] if row else []
        place = [0] * (len(self.shape) - 1 - len(place)) + [*place, column]
        found = _plain(self.values[row, column])
        wanted = _brief(self.expected[row, column], self.values[row, column])
        return (
            f"{counted(wrong, 'value')} {'differs' if wrong == 1 else 'differ'}, in {pages:,} of "
            f"{counted(len(self.pages), unit)}. The worst, at {place}, is "
            f"{found} where {wanted} was expected."
        )

    def overview(self) -> Json:
        """The whole matrix in few pixels: each the mean of a block, and its worst difference."""
        rows, columns = self.values.shape
        block = [1, 1]
        while math.prod(sizes := (-(-rows // block[0]), -(-columns // block[1]))) > _MOST_PIXELS:
            block[sizes[1] > sizes[0]] *= 2
        real = self.real
        usable = real & np.isfinite(self.values)
        least, most = 0.0, 0.0
        if usable.any():
            shown = self.values if usable.all() else self.values[usable]
            least, most = float(shown.min()), float(shown.max())
        counts = _pooled(np.add, usable, block, np.int32)
        sums = _pooled(np.add, np.where(usable, self.values, 0), block, np.float64)
        shares = (sums / np.maximum(counts, 1) - least) / (most - least) if most > least else 0.5
        levels = np.full(counts.shape, np.rint(np.clip(shares, 0, 1) * LEVELS), np.uint8)
        levels[counts == 0] = PADDING
        levels[_pooled(np.logical_or, real & ~usable, block, bool)] = NOT_FINITE
        overview = {"block": block, "range": [least, most], "levels": encoded(levels.tobytes())}
        if self.differs.any():
            errors = _pooled(np.maximum, self.errors, block, np.float32)
            largest = float(errors.max(where=np.isfinite(errors), initial=0))
            marks = 1 + np.minimum(errors / (largest or 1), 1) * 7
            marks *= _pooled(np.logical_or, self.differs, block, bool)
            overview |= {"errors": encoded(marks.astype(np.uint8).tobytes()), "largest": largest}
        return overview

    def piece(self, number: int) -> Json:
        page, part = divmod(number, self.pieces_per_page)
        if not 0 <= page < len(self.pages):
            return {}
        stored = self.pages[page]
        if self.tiled:
            row, column = (SIDE * n for n in divmod(page, self.values.shape[1] // SIDE))
            within = np.s_[row : row + SIDE, column : column + SIDE]
        else:
            within = np.s_[page : page + 1, part * PIECE : (part + 1) * PIECE]
            size = PIECE * len(stored) // self.shape[-1]
            stored = stored[part * size : (part + 1) * size]
        piece: Json = {"format": self.dtype, "rows": not self.tiled}
        piece["bytes"] = encoded(stored.tobytes())
        if self.expected is not None:
            places = np.flatnonzero(self.differs[within])
            wanted = self.expected[within].reshape(-1)[places].tolist()
            piece["expected"] = {str(at): f"{x:.10g}" for at, x in zip(places, wanted, strict=True)}
        return piece

    def _within(self, shape: tuple[int, ...]) -> tuple[slice, ...]:
        return tuple(map(slice, (1, *shape)[-len(self.shape) :]))


def _in_whole_tiles(shape: tuple[int, ...]) -> tuple[int, ...]:
    return (*shape[:-2], *(size + -size % SIDE for size in (1, *shape)[-2:]))


def _plain(value: object) -> str:
    return str(value).removesuffix(".0")


def _brief(wanted: Any, found: Any) -> str:
    """Seven digits, if they show the difference. A double's last ones vary among computers."""
    rounded = float(f"{wanted:.7g}")
    hides = abs(wanted) >= 1e7 or rounded == float(f"{found:.7g}")
    return _plain(wanted if hides else rounded)


def _pooled(how: np.ufunc, matrix: NDArray[Any], block: list[int], dtype: type) -> NDArray[Any]:
    if matrix.shape[0] % block[0]:
        matrix = np.pad(matrix, [(0, -matrix.shape[0] % block[0]), (0, 0)])
    bands = how.reduce(matrix.reshape(-1, block[0], matrix.shape[1]), axis=1, dtype=dtype)
    return how.reduceat(bands, np.arange(0, matrix.shape[1], block[1]), axis=1, dtype=dtype)
