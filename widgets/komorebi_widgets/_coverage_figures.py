"""CoverageView's pictures as matplotlib figures."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from komorebi_widgets._data.coverage import NEVER, TWICE
from komorebi_widgets._figures import _BLUE, _GREY, _ORANGE, _PURPLE, _RED, _Picture
from komorebi_widgets._view import Json

_LINE_BYTES = 128
_LOOKS: dict[str, Json] = {
    "read": {"facecolor": "#cfe5f2", "edgecolor": _BLUE, "hatch": "///"},
    "stored now": {"facecolor": _ORANGE, "edgecolor": "#8f5c00"},
    "stored so far": {"facecolor": "#f5e3bd", "edgecolor": "none"},
    "masked": {"facecolor": "none", "edgecolor": _RED, "linestyle": "--"},
    "never stored": {"facecolor": "none", "edgecolor": _GREY, "hatch": "..", "linewidth": 0},
    "stored twice": {"facecolor": "none", "edgecolor": _RED, "hatch": "xxx", "linewidth": 0},
}
# A mistake that takes less than this share of its tensor's width or height gets a marker too.
_LEAST_SEEN = 0.01
_MARKERS = {"masked": _RED, "never stored": "black", "stored twice": _RED}


def _figure(rows: int, sentence: str) -> tuple[Figure, list[Axes]]:
    figure = _Picture(figsize=(8, 1 + 1.9 * max(1, rows)), layout="constrained")
    figure.suptitle(textwrap.fill(sentence, 95), fontsize=10)
    return figure, list(figure.subplots(max(1, rows), squeeze=False)[:, 0])


def draw_tensors(data: Json, ctas: list[list[Json]], step: int, sentence: str) -> Figure:
    """With no CTAs, `step` is a frame of the slices. Planes lie side by side."""
    figure, panels = _figure(len(data["tensors"]), sentence)
    for number, (tensor, axes) in enumerate(zip(data["tensors"], panels, strict=False)):
        planes, rows, columns = tensor["map"]["size"]
        group = tensor["map"]["block"][0]
        boxes = [
            ("stored so far", *box)
            for box in _cells(tensor["map"], "frames", range(1, step + 1))
            if not ctas
        ]
        for steps in ctas:
            for at, each in enumerate(steps[: step + 1]):
                for access in each["accesses"]:
                    if access["tensor"] == number and (at == step or access["stores"]):
                        boxes += _boxes(access, tensor, at == step)
        for look, mark in (("never stored", NEVER), ("stored twice", TWICE)):
            boxes += [(look, *box) for box in _cells(tensor["map"], "marks", (mark, NEVER | TWICE))]
        for panel in range(-(-planes // group)):
            axes.add_patch(
                Rectangle((panel * columns * 1.2, 0), columns, rows, fill=False, edgecolor=_GREY)
            )
        for look, panel, top, left, height, width in boxes:
            axes.add_patch(
                Rectangle((panel * columns * 1.2 + left, top), width, height, **_LOOKS[look])
            )
            if look in _MARKERS and min(width / columns, height / rows) < _LEAST_SEEN:
                middle = panel * columns * 1.2 + left + width / 2, top + height / 2
                axes.plot(*middle, "s", color=_MARKERS[look], markersize=5)
        axes.autoscale_view()
        axes.invert_yaxis()
        axes.set_aspect("equal" if rows * 20 > columns and rows > 1 else "auto")
        axes.set_title(f"{tensor['name']} {list(tensor['shape'])}", loc="left", fontsize=10)
        axes.set_axis_off()
    handles = [Patch(label=name, **look) for name, look in _LOOKS.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=6, frameon=False, fontsize=8)
    return figure


def _boxes(access: Json, tensor: Json, now: bool) -> Iterator[tuple[str, int, int, int, int, int]]:
    low, high = access["low"], access["high"]
    leading = np.arange(tensor["map"]["size"][0]).reshape(tensor["shape"][:-2])
    planes = leading[tuple(map(slice, low[:-2], high[:-2]))]
    top, left, bottom, right = *[0, *low][-2:], *[1, *high][-2:]
    (row, column), (height, width) = [0, *access["start"]][-2:], [1, *access["shape"]][-2:]
    outside = [(row, column, height, width)]
    if top < bottom and left < right:
        outside = [
            (row, column, height, left - column),
            (row, right, height, column + width - right),
            (row, left, top - row, right - left),
            (bottom, left, row + height - bottom, right - left),
        ]
    look = "read" if not access["stores"] else "stored now" if now else "stored so far"
    for panel in np.unique(planes // tensor["map"]["block"][0]).tolist():
        if now and (height, width) != (bottom - top, right - left):
            yield from (("masked", panel, *box) for box in outside if min(box[2:]) > 0)
        yield look, panel, top, left, bottom - top, right - left


def _cells(
    cells: Json, field: str, wanted: Sequence[int]
) -> Iterator[tuple[int, int, int, int, int]]:
    """The panel, top, left, height and width of each run of cells that has such a value."""
    if field not in cells:
        return
    (_, rows, columns), (_, high, wide) = cells["size"], cells["block"]
    chosen = np.isin(cells[field], wanted).reshape(-1, -(-rows // high), -(-columns // wide))
    edges = np.argwhere(np.diff(chosen, prepend=False, append=False)).tolist()
    for (panel, row, start), (_, _, end) in zip(edges[::2], edges[1::2], strict=True):
        top, left = row * high, start * wide
        yield panel, top, left, min(high, rows - top), min(end * wide, columns) - left


def draw_lanes(data: Json, accesses: Sequence[Any], sentence: str) -> Figure:
    figure, panels = _figure(len(accesses), sentence)
    sizes = {tensor["name"]: tensor["bytes"] for tensor in data["tensors"]}
    for access, axes in zip(accesses, panels, strict=False):
        lines, size = list(access.lines), sizes[access.tensor]
        span = 32 / max(len(lines), 4)
        for place, line in enumerate(lines):
            extra = line in access.extra_lines
            look = _LOOKS["masked"] if extra else {"fill": False, "edgecolor": _BLUE}
            axes.add_patch(Rectangle((place * span, 0), span * 0.95, 1, **look))
        for lane, elements in enumerate(access.lanes):
            real = [element for element in elements if element is not None]
            look = (
                _LOOKS["masked"]
                if elements and not real
                else {"color": _PURPLE if real else "#e4e8eb"}
            )
            axes.add_patch(Rectangle((lane, 3), 0.85, 1, **look))
            for line, byte in (divmod(element * size, _LINE_BYTES) for element in real[:1]):
                end = (lines.index(line) + 0.95 * byte / _LINE_BYTES) * span
                axes.plot([lane + 0.42, end], [3, 1], color=_PURPLE, linewidth=0.7)
        axes.set(xlim=(-0.5, 32.5), ylim=(-0.3, 4.3))
        axes.set_title(f"{access}: lanes above, 128-byte lines below", loc="left", fontsize=10)
    for axes in panels:
        axes.set_axis_off()
    return figure
