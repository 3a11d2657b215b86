"""The clocks behind a report's times."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from komorebi._base import arguments, chip

__all__ = ["clocked"]


def clocked(report: Mapping[str, Any]) -> dict[str, Any]:
    """The report ready for `json.dumps`, with `aiclk_mhz` and `x280_mhz` unless it has them."""
    entries: dict[str, Any] = _plain(arguments.mapping(report, "report", "entries"))
    entries.setdefault("aiclk_mhz", chip.CYCLES_PER_MICROSECOND)
    entries.setdefault("x280_mhz", chip.X280_MHZ)
    return entries


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [_plain(item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return value
