"""What all views share: how they reach a notebook's output, and how they outlive its kernel."""

import base64
import hashlib
import html
import json
import uuid
import zlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets
from IPython.display import publish_display_data

from komorebi_widgets import _assets

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Json = dict[str, Any]
_PAGES_BUDGET_BYTES = 40_000


class View(anywidget.AnyWidget):
    """A widget whose output is HTML that holds its module and its data.

    JupyterLab prefers the widget mime type to any other, and shows "model not found" for it under
    a fresh kernel. So a view is shown as HTML alone, which joins the live model if there is one.
    Inside an ipywidgets container it is an ordinary anywidget.
    """

    _data = traitlets.Dict().tag(sync=True)
    # The front end asks for what did not fit in `_data`, and gets `_detail`.
    _wanted = traitlets.Int(None, allow_none=True).tag(sync=True)
    _detail = traitlets.Dict().tag(sync=True)
    # Which card the picture comes from, when an attached one is involved.
    _origin = traitlets.Unicode().tag(sync=True)
    _key = traitlets.Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__(_key=uuid.uuid4().hex)
        self._shown: dict[str, Json] = {}
        self.observe(self._save_changes, self._state_names())

    def figure(self) -> "Figure":
        """The current picture as a matplotlib figure."""
        raise NotImplementedError

    def _describe(self) -> str:
        raise NotImplementedError

    def _look_up(self, wanted: int) -> Json:
        return {}

    @traitlets.observe("_wanted")
    def _answer(self, change: Json) -> None:
        if self._wanted is not None:
            self._detail = {"wanted": self._wanted, **self._look_up(self._wanted)}

    def _state_names(self) -> list[str]:
        stock = anywidget.AnyWidget.class_trait_names()
        return [name for name in self.class_trait_names(sync=True) if name not in stock]

    def _state(self) -> Json:
        return {name: getattr(self, name) for name in self._state_names()}

    def _html(self, output: str) -> str:
        packed = _pack({"module": self._esm, "css": self._css, "state": self._state()})
        script = _assets.module("standalone.js").replace("the view's key", self._key)
        return (
            f'<div class="km-widget" data-undrawn="{self._key}" data-output="{output}" '
            f'data-packed="{packed}">{html.escape(self._describe())}. '
            f"To see it, run this cell or trust the notebook.</div><script>{script}</script>"
        )

    def _ipython_display_(self) -> None:
        output = f"km-{uuid.uuid4().hex}"
        self._shown[output] = self._state()
        _publish_changes(output, {}, update=False)
        publish_display_data({"text/html": self._html(output), "text/plain": repr(self)})

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[Json, Json]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        return {**data, "text/html": self._html("")}, metadata

    def _save_changes(self, change: Json) -> None:
        """Changes go to a small output of their own: updating the picture's would redraw it."""
        state = self._state()
        for output, shown in self._shown.items():
            changes = {name: value for name, value in state.items() if value is not shown[name]}
            _publish_changes(output, changes, update=True)

    def __repr__(self) -> str:
        # The digest puts the picture under a notebook's regression test.
        digest = hashlib.sha256(json.dumps(self._data).encode()).hexdigest()[:8]
        origin = self._origin and f" ({self._origin})"
        return f"<{self._describe()}{origin} [{digest}]>"


def _publish_changes(output: str, changes: Json, *, update: bool) -> None:
    saved = f'<div class="km-saved" id="{output}" data-packed="{_pack(changes)}" hidden></div>'
    publish_display_data({"text/html": saved}, transient={"display_id": output}, update=update)


def _pack(value: object) -> str:
    """Deflated JSON in base64, in which no text of the user's can be taken for markup."""
    text = json.dumps(value, separators=(",", ":"), allow_nan=False)
    return encoded(zlib.compress(text.encode()))


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def affordable(numbers: Iterable[int], look_up: Callable[[int], Json]) -> dict[str, Json]:
    """As many of these pages as a view carries. A kernel supplies the others when asked."""
    pages: dict[str, Json] = {}
    spent = 0
    for number in numbers:
        if str(number) in pages:
            continue
        page = look_up(number)
        spent += len(zlib.compress(json.dumps(page).encode()))
        if pages and spent > _PAGES_BUDGET_BYTES:
            break
        pages[str(number)] = page
    return pages
