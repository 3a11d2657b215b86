"""Checks on what a view is given. Each error says what is allowed."""

import operator
import reprlib
from typing import Any

from komorebi_widgets._chip import CORES


class WrongKind(TypeError, ValueError):
    """A value of the wrong type. As in the host API, either `except` catches it."""

    def __init__(self, rule: str, value: object) -> None:
        super().__init__(f"{rule}, not {reprlib.repr(value)}")


def whole_number(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise WrongKind(f"{name} must be a whole number", value) from None


def checked_core(value: object) -> int:
    core = whole_number(value, "core")
    if not 0 <= core < CORES:
        raise ValueError(f"the card has cores 0 to {CORES - 1}, and no core {core}")
    return core
