"""Checks on what callers pass. Each error says what was wrong and what is allowed."""

import itertools
import math
import numbers
import operator
import os
import reprlib
from collections.abc import Iterable, Mapping, Set, Sized
from typing import Any

import numpy as np

from komorebi._base import chip

LARGEST_WORD = 2**32 - 1
_LONGEST_LABEL = 40
LONGEST_LIST = 1 << 22
_ABSURD = 1 << 128


class _Short(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        """Python refuses to write out a very long number."""
        return f"a number of {x.bit_length()} bits" if x.bit_length() > 128 else repr(x)


shown = _Short().repr


class WrongKind(TypeError, ValueError):
    """A value of the wrong type. It is both, as the interface refuses these with ValueError."""


def whole(value: Any, name: str, low: int, high: int | None = None) -> int:
    if type(value) is int and low <= value <= (_ABSURD if high is None else high):
        return value
    allowed = f"of at least {low}" if high is None else f"from {low} to {high}"
    if isinstance(value, bool | np.bool_) or not hasattr(value, "__index__") or np.ndim(value):
        raise WrongKind(f"{name} must be a whole number {allowed}, not {shown(value)}")
    try:
        number = operator.index(value)
    except TypeError:
        raise WrongKind(f"{name} must be a whole number {allowed}, not {shown(value)}") from None
    if number < low or (high is not None and number > high):
        raise ValueError(f"{name} must be a whole number {allowed}, not {shown(number)}")
    if number > _ABSURD:
        raise ValueError(f"{name} is {shown(number)}, which is far too large")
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
    try:
        number = float(value)
    except OverflowError:
        number = -math.inf if value < 0 else math.inf
    if not number >= 0:
        raise ValueError(f"{name} must be 0 or more seconds, not {number:g}")
    return number


def timeout(value: object) -> float:
    return math.inf if value is None else seconds(value, "timeout")


def choice(value: object, name: str, allowed: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in allowed:
        listed = ", ".join(map(repr, allowed))
        raise ValueError(f"{name} must be one of {listed}, not {shown(value)}")
    return str(value)


def label(value: object) -> str:
    """The optional name of a buffer or a tensor, which goes into sentences and pictures."""
    if value is None:
        return ""
    if not isinstance(value, str):
        raise WrongKind(f"name must be a string, not {shown(value)}")
    if len(value) > _LONGEST_LABEL or not value.isprintable():
        raise ValueError(
            f"name must be one line of at most {_LONGEST_LABEL} characters, not {shown(value)}"
        )
    return str(value)


def listed(values: Any, name: str, of: str, ordered: bool = True) -> list[Any]:
    """A collection, as a list. Unless order does not matter, a set or a dict is a mistake."""
    if type(values) in (list, tuple):
        return list(values)
    unordered = ordered and isinstance(values, Mapping | Set)
    if unordered or isinstance(values, str | bytes) or not np.iterable(values):
        raise WrongKind(f"{name} must be a list of {of}, not {shown(values)}")
    if isinstance(values, Sized) and not isinstance(values, range):
        return list(values)
    # An iterator may never end.
    too_long = isinstance(values, range) and values[LONGEST_LIST:]
    if too_long or len(items := list(itertools.islice(values, LONGEST_LIST + 1))) > LONGEST_LIST:
        raise ValueError(f"{name} has more than {LONGEST_LIST:,} entries, which is too many")
    return items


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
        return 0, chip.CORES
    if hasattr(value, "first") and hasattr(value, "count"):  # a layout.Group
        value = value.first, value.count
    if isinstance(value, range):
        raise WrongKind(f"{name} must be (first, count), such as (0, 8), not {value}")
    pair = listed(value, name, "two numbers, (first, count)")
    if len(pair) != 2:
        raise ValueError(f"{name} must be (first, count), such as (0, 8), not {shown(value)}")
    first = whole(pair[0], "a group's first core", 0, chip.CORES - 1)
    count = whole(pair[1], "a group's count of cores", 1, chip.CORES)
    if first + count > chip.CORES:
        raise ValueError(
            f"the group ({first}, {count}) ends at core {first + count - 1}, "
            f"but the last core is {chip.CORES - 1}"
        )
    return first, count


def core(value: Any, name: str = "core") -> int:
    """The number of a core that is given by its number, or as `(x, y)`."""
    if not isinstance(value, tuple | list):
        return whole(value, name, 0, chip.CORES - 1)
    if len(value) != 2:
        raise ValueError(f"{name} must be a number or (x, y), not {shown(value)}")
    x = whole(value[0], "a core's x, which is its column,", 0, chip.COLUMNS - 1)
    return whole(value[1], "a core's y, which is its row,", 0, chip.ROWS - 1) * chip.COLUMNS + x


def core_or_none(value: Any) -> int | None:
    return None if value is None else core(value)


def cores(value: Any) -> list[int]:
    return [*cores_as_named(value)]


def cores_as_named(value: Any) -> dict[int, int | tuple[int, int]]:
    """By number, each core as it was named: by its number, or as `(x, y)`.

    A pair of numbers is a group, a number that many cores from 0, and a list or range names each.
    """
    has_pairs = isinstance(value, tuple) and any(isinstance(one, tuple | list) for one in value)
    if value is None or (isinstance(value, tuple) and not has_pairs) or hasattr(value, "first"):
        first, count = group(value, "a tuple of cores")
        value = range(first, first + count)
    elif not np.iterable(value):
        value = range(whole(value, "cores", 1, chip.CORES))
    given = listed(value, "cores", "core numbers", ordered=not isinstance(value, Set))
    numbers = [core(one, "a core's number") for one in given]
    if not numbers or len(set(numbers)) != len(numbers):
        raise ValueError(f"cores must name one or more cores, each once, not {shown(given)}")
    named = {
        number: divmod(number, chip.COLUMNS)[::-1] if isinstance(one, tuple | list) else number
        for number, one in zip(numbers, given, strict=True)
    }
    return dict(sorted(named.items())) if isinstance(value, Set) else named


def system_text(text: str, name: str) -> str:
    """For a path or a program's argument."""
    try:
        if b"\0" not in os.fsencode(text):
            return text
    except UnicodeEncodeError:
        raise ValueError(
            f"{name} holds a character that the system cannot take: {shown(text)}"
        ) from None
    raise ValueError(f"{name} holds a null character")
