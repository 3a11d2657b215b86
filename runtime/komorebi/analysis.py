"""Reading a trace, and a tensor's pages. The widgets are built on these, and so can your own be."""

from komorebi._base import chip
from komorebi._base.formats import FORMATS
from komorebi._host.stored import StoredTensor
from komorebi._tracing.activity import (
    Lane,
    is_plain,
    lanes_of,
    of_kind,
    waits_for,
    x280_core,
    x280_lanes_of,
)
from komorebi._tracing.history import History, HistoryStep
from komorebi._tracing.profile_rows import ProfileRow, Use
from komorebi._tracing.recording import TracedBuffer, TracedTensor
from komorebi._tracing.zones import Zone

FIRST_BANK = chip.FIRST_BANK
"""The `peer` of a transfer with DRAM bank 0. The other banks follow it, and cores come before."""
FIRST_X280 = chip.FIRST_X280
"""The lowest `core` or `peer` that stands for an X280 core. `x280_core` says which one."""

__all__ = [
    "FIRST_BANK",
    "FIRST_X280",
    "History",
    "HistoryStep",
    "Lane",
    "ProfileRow",
    "StoredTensor",
    "TracedBuffer",
    "TracedTensor",
    "Use",
    "Zone",
    "formats",
    "is_plain",
    "lanes_of",
    "of_kind",
    "waits_for",
    "x280_core",
    "x280_lanes_of",
]


def formats() -> dict[str, tuple[int, int]]:
    """For each number format, the bytes of a tile and the bits of a value's own exponent."""
    return {name: (one.tile_bytes, one.exponent_bits) for name, one in FORMATS.items()}
