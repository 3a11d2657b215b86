"""Reading a trace, and a tensor's pages. The widgets are built on these, and so can your own be."""

from komorebi._base import chip
from komorebi._base.formats import FORMATS
from komorebi._host.stored import StoredTensor
from komorebi._tracing.activity import Lane, is_plain, lanes_of, of_kind, waits_for
from komorebi._tracing.recording import TracedBuffer, TracedTensor

FIRST_BANK = chip.FIRST_BANK
"""The `peer` of a transfer with DRAM bank 0. The other banks follow it, and cores come before."""

__all__ = [
    "FIRST_BANK",
    "Lane",
    "StoredTensor",
    "TracedBuffer",
    "TracedTensor",
    "formats",
    "is_plain",
    "lanes_of",
    "of_kind",
    "waits_for",
]


def formats() -> dict[str, tuple[int, int]]:
    """For each number format, the bytes of a tile and the bits of a value's own exponent."""
    return {name: (one.tile_bytes, one.exponent_bits) for name, one in FORMATS.items()}
