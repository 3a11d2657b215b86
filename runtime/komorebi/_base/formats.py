"""The number formats of buffers and tensors."""

from dataclasses import dataclass

import numpy as np

from komorebi._base.arguments import shown


@dataclass(frozen=True)
class Format:
    name: str
    code: int  # km::Format, which is tt-metal's DataFormat
    tile_bytes: int
    value_bytes: int | None  # None where values share an exponent


_FORMATS = {
    entry.name: entry
    for entry in (
        Format("bfloat16", 5, 2048, 2),
        Format("float32", 0, 4096, 4),
        Format("float16", 1, 2048, 2),
        Format("bfp8_b", 6, 1088, None),
        Format("int32", 8, 4096, 4),
        Format("uint32", 24, 4096, 4),
        Format("uint16", 9, 2048, 2),
        Format("uint8", 30, 1024, 1),
    )
}


def format_named(name: object) -> Format:
    """The format for a dtype name, a numpy dtype or a numpy scalar type."""
    allowed = ", ".join(map(repr, _FORMATS))
    if isinstance(name, np.dtype):
        name = name.name
    elif isinstance(name, type) and issubclass(name, np.generic):
        name = name.__name__
    if not isinstance(name, str):
        raise TypeError(f"a format is one of the names {allowed}, not {shown(name)}")
    if name not in _FORMATS:
        raise ValueError(f"the card has no format {shown(name)}; it has {allowed}")
    return _FORMATS[name]
