"""The number formats of buffers and tensors."""

from dataclasses import dataclass

import numpy as np

from komorebi import _card
from komorebi._base.arguments import shown

_TILE_VALUES = 32 * 32


@dataclass(frozen=True)
class Format:
    name: str
    code: int  # km::Format, which is tt-metal's DataFormat
    tile_bytes: int
    exponent_bits: int  # 0 for an integer, and where values share an exponent

    @property
    def value_bytes(self) -> int | None:
        """None where values share an exponent."""
        size, shared = divmod(self.tile_bytes, _TILE_VALUES)
        return None if shared else size


FORMATS = {row[0]: Format(*row) for row in _card.formats()}


def format_named(name: object) -> Format:
    """The format for a dtype name, a numpy dtype or a numpy scalar type."""
    allowed = ", ".join(map(repr, FORMATS))
    if isinstance(name, np.dtype):
        name = name.name
    elif isinstance(name, type) and issubclass(name, np.generic):
        name = name.__name__
    if not isinstance(name, str):
        raise TypeError(f"a format is one of the names {allowed}, not {shown(name)}")
    if name not in FORMATS:
        raise ValueError(f"the card has no format {shown(name)}; it has {allowed}")
    return FORMATS[name]
