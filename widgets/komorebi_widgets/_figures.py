"""Each view's picture as a matplotlib figure, for slides and papers."""

import base64
import io
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from numpy.typing import NDArray

from komorebi.analysis import Lane
from komorebi_widgets import _chip
from komorebi_widgets._data.tiling import LEVELS, NOT_FINITE, SIDE
from komorebi_widgets._view import Json

_BLUE, _ORANGE, _GREEN, _PURPLE, _RED = "#0072b2", "#d98e00", "#00805e", "#b04a86", "#e66100"
_GREY = "#8894a0"
_HEAT = LinearSegmentedColormap.from_list(
    "heat", ["#f0f9e8", "#a8ddc4", "#4eb3d3", "#1c74b4", "#0c2c6e"]
).with_extremes(bad="#e4e8eb")
_PAGES: dict[str, Json] = {
    "free": {"facecolor": "white", "edgecolor": _GREY},
    "reserved": {"facecolor": "white", "edgecolor": _ORANGE, "linestyle": "--", "linewidth": 2},
    "being filled": {"facecolor": "white", "edgecolor": _ORANGE, "hatch": "///"},
    "ready": {"facecolor": _BLUE, "edgecolor": _BLUE},
    "being read": {"facecolor": "white", "edgecolor": _PURPLE, "hatch": "OO"},
}
_BADGE = {"boxstyle": "circle", "facecolor": "white", "edgecolor": "#d55e00"}
_ACTIVITIES: dict[str, tuple[str, Json]] = {
    "working": ("working", {"facecolor": _GREEN}),
    "own": ("waits for a transfer", {"facecolor": "white", "edgecolor": _BLUE, "hatch": "////"}),
    "data": ("waits for data", {"facecolor": "white", "edgecolor": _ORANGE, "hatch": "..."}),
    "room": ("waits for room", {"facecolor": "white", "edgecolor": _PURPLE, "hatch": "xxx"}),
    "other": ("waits for another CPU", {"facecolor": "#d8dee2"}),
}


class _Picture(Figure):
    def _repr_png_(self) -> bytes:
        """So that a notebook shows it even if pyplot, which arranges that, was never imported."""
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


def _figure(height: float, rows: int = 1) -> tuple[Figure, list[Axes]]:
    figure = _Picture(figsize=(8, height), layout="constrained")
    return figure, list(figure.subplots(rows, squeeze=False, sharex=True)[:, 0])


def _title(axes: Axes, text: str) -> None:
    # parse_math: a name with dollar signs stays text.
    axes.set_title(textwrap.fill(text, 90), loc="left", fontsize=10, parse_math=False)


def _legend(figure: Figure, styles: dict[str, Json]) -> None:
    handles = [Patch(label=name, **style) for name, style in styles.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=5, frameon=False, fontsize=8)


def draw_buffers(title: str, data: Json, picture: Json) -> Figure:
    rows = max(len(data["buffers"]), 1)
    figure, (axes,) = _figure(2.2 + 0.8 * rows)
    widest = max([8, *(len(picture[f"buffer{b['index']}"][0]) for b in data["buffers"])])
    for row, buffer in enumerate(data["buffers"]):
        cells, write, read, _ = picture[f"buffer{buffer['index']}"]
        axes.text(
            -0.02 * widest,
            row,
            buffer.get("label") or f"buffer {buffer['index']}",
            parse_math=False,
            ha="right",
            va="center",
        )
        for cell, state in enumerate(cells):
            style = list(_PAGES.values())[int(state)]
            axes.add_patch(Rectangle((cell + 0.05, row - 0.25), 0.9, 0.5, **style))
        for page, side, marker, colour in ((write, -1, "v", _ORANGE), (read, 1, "^", _PURPLE)):
            x, y = page // buffer["per"] + 0.5, row + 0.36 * side
            axes.plot(x, y, marker, color=colour)
            name = "write" if side < 0 else "read"
            axes.annotate(name, (x, y), (6, -3), textcoords="offset points", fontsize=8)
    for cpu, name in enumerate(data["cpus"]):
        status, reason, place = picture[f"cpu{cpu}"]
        text = f"{name}: {f'waits for {reason}' if reason else status}"
        text += f" ({place[0]}:{place[1]})" if place else ""
        axes.text(0, rows - 0.2 + 0.25 * cpu, text, va="center", fontsize=9, parse_math=False)
    axes.set(xlim=(-0.16 * widest, widest), ylim=(rows + 1, -0.6))
    axes.set_axis_off()
    _title(axes, title)
    _legend(figure, _PAGES)
    return figure


def draw_tensor(data: Json) -> Figure:
    figure, (axes,) = _figure(5)
    rows, columns = int(np.prod(data["shape"][:-1])), data["shape"][-1]
    shape = -(-rows // data["block"][0]), -(-columns // data["block"][1])
    levels = np.frombuffer(base64.b64decode(data["levels"]), np.uint8).reshape(shape)
    least, most = data["range"]
    values = np.ma.masked_where(levels > LEVELS, least + levels / LEVELS * (most - least))
    placing: Json = {"extent": (0, shape[1] * data["block"][1], shape[0] * data["block"][0], 0)}
    placing["aspect"] = "equal" if 1 / 8 <= rows / columns <= 8 else "auto"
    figure.colorbar(axes.imshow(values, _HEAT, vmin=least, vmax=most, **placing))
    marked = levels == NOT_FINITE
    if "errors" in data:
        marked |= np.frombuffer(base64.b64decode(data["errors"]), np.uint8).reshape(shape) > 0
    if marked.any():
        ys, xs = (np.argwhere(marked) + 0.5).T * np.array(data["block"])[:, None]
        axes.plot(xs, ys, "x", color=_RED, markersize=4, label="differs, or is not finite")
        figure.legend(loc="outside lower center", frameon=False)
    if data["tiled"] and max(rows, columns) <= 32 * SIDE:
        axes.hlines(range(SIDE, rows, SIDE), 0, columns, "white")
        axes.vlines(range(SIDE, columns, SIDE), 0, rows, "white")
    axes.set(xlabel="column", ylabel="row", xlim=(0, columns), ylim=(rows, 0))
    _title(axes, data["sentence"])
    return figure


def draw_lanes(data: Json, span: list[float]) -> Figure:
    figure, panels = _figure(0.8 + 2.2 * len(data["runs"]), len(data["runs"]))
    for axes, run in zip(panels, data["runs"], strict=True):
        for row, lane in enumerate(run["lanes"]):
            _draw_lane(axes, row, lane)
            _draw_notes(axes, row, lane, span)
        axes.set_yticks(range(len(run["lanes"])), [lane["cpu"] for lane in run["lanes"]])
        axes.set_ylim(max(len(run["lanes"]), 1) - 0.5, -0.5)
        core, rows = run.get("core", data["core"]), [lane["cpu"] for lane in run["lanes"]]
        for number, mark in enumerate(data.get("marks", ()), 1):
            if mark["core"] == core and mark["cpu"] in rows:
                place = mark["time"] / _chip.CYCLES_PER_MICROSECOND, rows.index(mark["cpu"])
                axes.annotate(str(number), place, ha="center", va="center", bbox=_BADGE)
        name = run["program"] if "core" in run else run.get("label", run["program"])
        _title(axes, f"{name}, core {core}. {run['sentence']}")
    panels[-1].set(xlabel="µs, modelled", xlim=np.array(span) / _chip.CYCLES_PER_MICROSECOND)
    _legend(figure, dict(_ACTIVITIES.values()))
    return figure


def _draw_lane(axes: Axes, row: int, lane: Json) -> None:
    scale = 1 / _chip.CYCLES_PER_MICROSECOND
    floor: Any = row + 0.35
    for number, (style, _) in enumerate(lane["activities"]):
        if style == "idle":
            continue
        look = {**_ACTIVITIES[style][1], "linewidth": 0}
        if "shares" in lane:
            ceiling = floor - np.array(lane["shares"][number]) * 0.007
            times = np.linspace(lane["span"][0], lane["span"][1], len(ceiling)) * scale
            axes.fill_between(times, floor, ceiling, **look)
            floor = ceiling
        else:
            bars = [(s[0] * scale, s[1] * scale) for s in lane["stretches"] if s[2] == number]
            axes.broken_barh(bars, (row - 0.35, 0.7), **look)


def _draw_notes(axes: Axes, row: int, lane: Json, span: list[float]) -> None:
    """Messages above the lane, and the outermost zones as named brackets on it."""
    scale = 1 / _chip.CYCLES_PER_MICROSECOND
    if times := [time * scale for time, _, own in lane.get("messages", ()) if own]:
        axes.plot(times, [row - 0.42] * len(times), "kv", markersize=3)
    for start, cycles, depth, name, *_ in lane.get("zones", ()):
        start, end = max(start, span[0]), min(start + cycles, span[1])
        if depth == 0 and start <= end:
            box = (start * scale, row - 0.42), (end - start) * scale, 0.84
            axes.add_patch(Rectangle(*box, fill=False, edgecolor="black", linewidth=0.8))
            if end - start > 0.012 * len(name) * (span[1] - span[0]):
                look: Json = {"fontsize": 8, "backgroundcolor": "white", "parse_math": False}
                axes.text((start + end) / 2 * scale, row, name, ha="center", va="center", **look)


def draw_card(
    title: str, cpus: NDArray[np.uint8], groups: list[list[int]], threads: NDArray[np.uint8] | None
) -> Figure:
    figure, (axes,) = _figure(6.6)
    styles: dict[str, Json] = {
        "working": {"facecolor": "#8fd3bd", "edgecolor": _GREEN},
        "waiting": {"facecolor": "white", "edgecolor": _ORANGE, "hatch": "///"},
        "idle": {"facecolor": "white", "edgecolor": "#d8dee2"},
    }
    leaders = {first for first, _ in groups}
    for core, states in enumerate(cpus):
        state = (
            "working" if Lane.WORKING in states else "waiting" if Lane.WAITING in states else "idle"
        )
        row, column = divmod(core, _chip.COLUMNS)
        x = column + 0.5 * (column >= _chip.COLUMNS // 2)
        axes.add_patch(Rectangle((x + 0.05, row + 0.05), 0.9, 0.9, **styles[state]))
        name = f"{core}\nleader" if core in leaders else str(core)
        axes.text(x + 0.5, row + 0.5, name, ha="center", va="center", fontsize=8)
    # The X280 cores go in a row underneath, without the dispatcher's cluster.
    for place, code in enumerate([] if threads is None else threads[_chip.CLUSTER_CORES :]):
        x, y = place + 0.25 * (place // _chip.CLUSTER_CORES), _chip.ROWS + 0.3
        style = styles[("idle", "working", "waiting")[code]]
        axes.add_patch(Rectangle((x + 0.05, y + 0.05), 0.9, 0.9, **style))
        name = "X280\n{}.{}".format(*divmod(place + _chip.CLUSTER_CORES, _chip.CLUSTER_CORES))
        axes.text(x + 0.5, y + 0.5, name, ha="center", va="center", fontsize=8)
    rows = _chip.ROWS + 1.3 * (threads is not None)
    axes.set(xlim=(0, _chip.COLUMNS + 0.5), ylim=(rows, 0), aspect="equal")
    axes.set_axis_off()
    _title(axes, title)
    _legend(figure, styles)
    return figure


def draw_debugger(data: Json, sources: dict[str, str]) -> Figure:
    _, file, line = data["stack"][data["frame"]]
    numbered = list(enumerate(sources[file].split("\n"), 1))[max(0, line - 9) : line + 8]
    listing = [f"{'>' if at == line else ' '}{at:4} {text[:70]}" for at, text in numbered]
    variables = [f"{row['name']} = {row['text']}"[:40] for row in data["variables"][:17]]
    figure = Figure(figsize=(10, 3.6))
    figure.suptitle(data["sentence"], parse_math=False)
    for left, lines in ((0.02, listing), (0.68, variables)):
        text = "\n".join(lines).expandtabs(4)
        figure.text(left, 0.88, text, family="monospace", size=9, va="top", parse_math=False)
    return figure
