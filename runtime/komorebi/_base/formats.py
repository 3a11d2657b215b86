"""The number formats of buffers and tensors."""

import re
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
# Where ttnn's DataType and tt-metal's DataFormat differ from ours by more than capitals.
_OTHER_NAMES = {"bfloat8_b": "bfp8_b", "bfloat4_b": "bfp4_b", "float16_b": "bfloat16"}
_QUALIFIERS = re.compile(r"\A(ttnn\.|tt::)?(DataType\.|DataFormat::)?")


def format_named(name: object) -> Format:
    """The format for a dtype name, a numpy dtype or scalar type, or one of ttnn's dtypes."""
    allowed = ", ".join(map(repr, FORMATS))
    if isinstance(name, np.dtype):
        name = name.name
    elif isinstance(name, type) and issubclass(name, np.generic):
        name = name.__name__
    elif type(name).__name__ == "DataType":
        name = getattr(name, "name", name)
    if not isinstance(name, str):
        raise TypeError(f"a format is one of the names {allowed}, not {shown(name)}")
    bare = name if name in FORMATS else _QUALIFIERS.sub("", name).lower()
    if not (found := FORMATS.get(_OTHER_NAMES.get(bare, bare))):
        raise ValueError(f"the card has no format {shown(name)}; it has {allowed}")
    return found
