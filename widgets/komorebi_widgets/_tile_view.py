"""TileView: a tensor as the card stores it."""

from itertools import chain
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
import traitlets

from komorebi import KomorebiError
from komorebi.analysis import History
from komorebi_widgets import _assets
from komorebi_widgets._checks import whole_number
from komorebi_widgets._data.history import history_as_json
from komorebi_widgets._data.tiling import PIECE, Tiling
from komorebi_widgets._view import Json, View, affordable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_MARKED_PAGES = 1024


class TileView(View):
    """A tensor as a heat map cut into pages, with one page's values and bits.

    `data` is a tensor, which is copied as it is now, or an array, which is shown as a tiled
    tensor of format `dtype`. With `expected`, values that are further from it than
    `atol + rtol * abs(expected)` are marked, and the view opens at the worst. `page` chooses
    another page, and `memory_order` draws the values as they are stored.

    If a kernel wrote the tensor on the virtual card, a button gives the chosen value's history.
    """

    _esm = _assets.module("tile_view.js")
    _css = _assets.read("parts/frame.css", "parts/tile.css", "tile_history.css", "tile_view.css")

    page = traitlets.Any(0).tag(sync=True)
    memory_order = traitlets.Bool(False).tag(sync=True)
    _cursor = traitlets.Int(0).tag(sync=True)
    _has_history = traitlets.Bool(False).tag(sync=True)
    # The front end asks "number" or "overflow", with a count of its questions, and gets `_history`.
    _question = traitlets.List[str | int]().tag(sync=True)
    _history = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        data: object,
        expected: object = None,
        *,
        dtype: object = None,
        rtol: float = 0.0,
        atol: float = 0.0,
        page: int | None = None,
        memory_order: bool = False,
    ) -> None:
        for name, tolerance in (("rtol", rtol), ("atol", atol)):
            if not (isinstance(tolerance, Real | np.number) and tolerance >= 0):
                raise ValueError(f"{name} must be a number, 0 or more, not {tolerance!r}")
        self._tiling = tiling = Tiling(data, dtype)
        if expected is not None:
            tiling.compare(expected, rtol, atol)
        self._summary = tiling.summary()
        opening = tiling.locate(*tiling.worst()) if page is None else (self._checked(page), 0)
        super().__init__()
        self.page, self._cursor = opening
        self.memory_order = memory_order
        self._data = self._gather()
        self._has_history = tiling.stored.has_history

    @property
    def sentence(self) -> str:
        """How many values differ and the worst of them; without `expected`, the pages' sizes."""
        return self._summary

    def figure(self) -> "Figure":
        """The heat map as a matplotlib figure."""
        from komorebi_widgets._figures import draw_tensor

        return draw_tensor(self._data)

    def history(self) -> History:
        """Where the chosen value came from. At first that is the worst one."""
        return self._tiling.stored.history(*self._tiling.index_of(self.page, self._cursor))

    def first_non_finite(self) -> History | None:
        """The history of the first infinity or NaN that finite numbers produced, if any did."""
        return self._tiling.stored.first_non_finite()

    @traitlets.observe("_question")
    def _tell_history(self, change: Json) -> None:
        try:
            found = self.history() if self._question[0] == "number" else self.first_non_finite()
            answer = history_as_json(found)
        except KomorebiError as error:
            answer = {"title": str(error), "steps": []}
        self._history = {"question": self._question, **answer}

    def _checked(self, value: object) -> int:
        page, pages = whole_number(value, "page"), len(self._tiling.pages)
        if not 0 <= page < pages:
            raise ValueError(f"the tensor has pages 0 to {pages - 1}, and no page {page}")
        return page

    @traitlets.validate("page")
    def _validate(self, proposal: Json) -> int:
        return self._checked(proposal["value"])

    def _gather(self) -> Json:
        tiling = self._tiling
        counts = tiling.differences_by_page()
        wrong = np.flatnonzero(counts)[:_MOST_MARKED_PAGES].tolist()
        per_page = tiling.pieces_per_page
        opening = self.page * per_page + self._cursor // PIECE
        pieces = chain(
            [opening], (page * per_page for page in wrong), range(len(counts) * per_page)
        )
        return {
            "shape": list(tiling.shape),
            "givenShape": list(tiling.given_shape),
            "format": tiling.dtype,
            "tiled": tiling.tiled,
            "pages": len(tiling.pages),
            "address": tiling.address,
            "inDram": tiling.in_dram,
            "sentence": self._summary,
            "wrongPages": {str(page): int(counts[page]) for page in wrong},
            "pieces": affordable(pieces, tiling.piece),
            **({"name": tiling.stored.name} if tiling.stored.name else {}),
            **tiling.overview(),
        }

    def _look_up(self, wanted: int) -> Json:
        return self._tiling.piece(wanted)

    def _describe(self) -> str:
        shape = " x ".join(map(str, self._tiling.given_shape))
        named = f'"{self._tiling.stored.name}", ' * bool(self._tiling.stored.name)
        return f"TileView of {named}{shape} {self._tiling.dtype}: {self._summary.rstrip('.')}"
