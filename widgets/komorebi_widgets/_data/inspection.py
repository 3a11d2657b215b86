"""What a debugger sees, as DebugView shows it."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

import numpy as np

from komorebi import Debugger
from komorebi_widgets._view import Json, encoded

_MOST_MEMBERS = 64
_MOST_SUMMED_UP = 8
_MOST_LEVELS = 3
_MOST_VALUES = 1024


def title_of(debugger: Debugger) -> str:
    if debugger.cluster is not None:
        return f"X280 core {debugger.core} of cluster {debugger.cluster}"
    return f"{debugger.cpu} on core {debugger.core}"


def seats(debugger: Debugger) -> Json:
    """The CPUs beside the one that is followed, and the other cores and clusters."""
    return {
        "core": debugger.core,
        "cpu": debugger.cpu,
        "cluster": debugger.cluster,
        "cpus": debugger.cpus,
        "cores": debugger.cores,
        "clusters": debugger.clusters,
        "neighbours": [
            {
                "core": one.core,
                "cpu": one.cpu,
                "files": one.files,
                "place": one.where and [one.where.file, one.where.line],
            }
            for one in debugger.neighbours
        ],
    }


def rows(variables: Mapping[str, Any], level: int = 0) -> list[Json]:
    """Each has a `name`, a `text`, and the rows of its `members`."""
    found = []
    for name, value in variables.items():
        members = _members(value, _MOST_MEMBERS) if level < _MOST_LEVELS else {}
        found.append({"name": name, "text": _text(value), "members": rows(members, level + 1)})
    return found


def tiles(debugger: Debugger, wanted: tuple[str, int] | None) -> Json:
    """The buffers and dest, and the values of one page or register."""
    buffers, full = debugger.buffers, debugger.full_pages
    labels = {index: f' "{name}"' for index, name in debugger.buffer_names.items()}
    names = {index: f"buffer {index}{labels.get(index, '')}" for index in buffers}
    arrays = {names[index]: pages for index, pages in buffers.items()}
    filled = {names[index]: pages for index, pages in full.items()}
    if len(dest := debugger.dest):
        arrays["dest"] = dest
    stores = [
        {"name": name, "count": len(array), "full": filled.get(name)}
        for name, array in arrays.items()
    ]
    if not arrays:
        return {"stores": stores, "tile": None}
    if wanted is None or wanted[0] not in arrays:
        name = "dest" if debugger.cpu in ("math", "pack") else next(iter(arrays))
        wanted = name, next(iter(filled.get(name, [])), 0)
    store, index = wanted[0], min(wanted[1], len(arrays[wanted[0]]) - 1)
    values = arrays[store][index].reshape(-1)
    with np.errstate(invalid="ignore"):  # a page of old bytes may hold signalling NaNs
        shown = encoded(values[:_MOST_VALUES].astype("<f8").tobytes())
    is_tile = arrays[store].ndim == 3
    tile = {"store": store, "index": index, "isTile": is_tile, "size": len(values), "values": shown}
    return {"stores": stores, "tile": tile}


def _members(value: object, most: int) -> dict[str, Any]:
    if isinstance(value, list):
        return {f"[{index}]": item for index, item in enumerate(value[:most])}
    return dict(islice(value.items(), most)) if isinstance(value, dict) else {}


def _text(value: object, nested: bool = False) -> str:
    if isinstance(value, list | dict):
        members = _members(value, 0 if nested else _MOST_SUMMED_UP)
        label = "{}: " if isinstance(value, dict) else ""
        parts = [label.format(name) + _text(item, nested=True) for name, item in members.items()]
        inside = ", ".join(parts + ["…"] * (len(members) < len(value)))
        return f"[{inside}]" if isinstance(value, list) else f"{{{inside}}}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and abs(value) < 3e38 and float(np.float32(value)) == value:
        return str(np.float32(value))
    return "?" if value is None else repr(value)
