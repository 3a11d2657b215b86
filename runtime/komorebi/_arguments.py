"""Checks on what callers pass. Each error says what was wrong and what is allowed."""

import math
import numbers
import operator
import reprlib
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from komorebi import _chip

LARGEST_WORD = 2**32 - 1
shown = reprlib.repr


class WrongKind(TypeError, ValueError):
    """A value of the wrong type. It is both, as the interface refuses these with ValueError."""


def whole(value: Any, name: str, low: int, high: int | None = None) -> int:
    if type(value) is int and low <= value and (high is None or value <= high):
        return value
    allowed = f"of at least {low}" if high is None else f"from {low} to {high}"
    if isinstance(value, bool | np.bool_) or not hasattr(value, "__index__") or np.ndim(value):
        raise WrongKind(f"{name} must be a whole number {allowed}, not {shown(value)}")
    try:
        number = operator.index(value)
    except TypeError:
        raise WrongKind(f"{name} must be a whole number {allowed}, not {shown(value)}") from None
    if number < low or (high is not None and number > high):
        raise ValueError(f"{name} must be a whole number {allowed}, not {number}")
    return number


def flag(value: object, name: str) -> bool:
    if value is True or value is False:
        return value
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise WrongKind(f"{name} must be True or False, not {shown(value)}")
    return bool(value)


def seconds(value: object, name: str) -> float:
    if type(value) is not float and (
        isinstance(value, bool) or not isinstance(value, numbers.Real)
    ):
        raise WrongKind(f"{name} must be a number of seconds, not {shown(value)}")
    if not float(value) >= 0:
        raise ValueError(f"{name} must be 0 or more seconds, not {value}")
    return float(value)


def timeout(value: object) -> float:
    return math.inf if value is None else seconds(value, "timeout")


def choice(value: object, name: str, allowed: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in allowed:
        listed = ", ".join(map(repr, allowed))
        raise ValueError(f"{name} must be one of {listed}, not {shown(value)}")
    return str(value)


def listed(values: Any, name: str, of: str) -> list[Any]:
    """Any ordered collection, as a list."""
    if type(values) in (list, tuple):
        return list(values)
    if isinstance(values, str | bytes | Mapping | Set) or not np.iterable(values):
        raise WrongKind(f"{name} must be a list of {of}, not {shown(values)}")
    return list(values)


def mapping(value: object, name: str, of: str) -> dict[Any, Any]:
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise WrongKind(f"{name} must be a dict of {of}, not {shown(value)}")
    return dict(value)


def words(values: object, name: str, most: int) -> list[int]:
    """32-bit words. A float loses its fraction."""
    given = listed(values, name, "numbers")
    if len(given) > most:
        raise ValueError(f"{name} holds {len(given)} words, but at most {most} fit")
    for index, value in enumerate(given):
        if type(value) is not int or not 0 <= value <= LARGEST_WORD:
            given[index] = _word(value, f"{name}[{index}]")
    return given


def _word(value: Any, name: str) -> int:
    if hasattr(type(value), "accessor_args"):
        raise WrongKind(f"{name} is a tensor, and a kernel needs a number: pass its .address")
    if isinstance(value, bool | np.bool_):
        return int(value)
    if isinstance(value, float | np.floating) and math.isfinite(value):
        value = int(value)
    return whole(value, name, 0, LARGEST_WORD)


def group(value: object, name: str = "group") -> tuple[int, int]:
    """`(first, count)`; None is every core."""
    if value is None:
        return 0, _chip.CORES
    if hasattr(value, "first") and hasattr(value, "count"):  # a layout.Group
        value = value.first, value.count
    if isinstance(value, range):
        raise WrongKind(f"{name} must be (first, count), such as (0, 8), not {value}")
    pair = listed(value, name, "two numbers, (first, count)")
    if len(pair) != 2:
        raise ValueError(f"{name} must be (first, count), such as (0, 8), not {shown(value)}")
    first = whole(pair[0], "a group's first core", 0, _chip.CORES - 1)
    count = whole(pair[1], "a group's count of cores", 1, _chip.CORES)
    if first + count > _chip.CORES:
        raise ValueError(
            f"the group ({first}, {count}) ends at core {first + count - 1}, "
            f"but the last core is {_chip.CORES - 1}"
        )
    return first, count


def cores(value: Any) -> list[int]:
    """A tuple is a group, a number that many cores from 0, and a list or range names each."""
    if value is None or isinstance(value, tuple) or hasattr(value, "first"):
        first, count = group(value, "a tuple of cores")
        return list(range(first, first + count))
    if not np.iterable(value):
        return list(range(whole(value, "cores", 1, _chip.CORES)))
    given = sorted(value) if isinstance(value, Set) else listed(value, "cores", "core numbers")
    named = [whole(core, "a core's number", 0, _chip.CORES - 1) for core in given]
    if not named or len(set(named)) != len(named):
        raise ValueError(f"cores must name one or more cores, each once, not {shown(named)}")
    return named
