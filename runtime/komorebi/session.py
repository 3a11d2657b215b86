"""An open card, and its clock."""

from komorebi._base import arguments, chip
from komorebi._host.session import Session

__all__ = ["Session", "aiclk_mhz"]


def aiclk_mhz(card: int | None = None) -> int:
    """The Tensix clock in MHz that card times are counted at. It opens no card."""
    if card is not None:
        arguments.whole(card, "card", 0)
    return chip.CYCLES_PER_MICROSECOND
