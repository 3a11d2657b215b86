"""An open card, and its clock."""

from komorebi import _arguments, _chip
from komorebi._session import Session

__all__ = ["Session", "aiclk_mhz"]


def aiclk_mhz(card: int | None = None) -> int:
    """The Tensix clock in MHz that card times are counted at. It opens no card."""
    if card is not None:
        _arguments.whole(card, "card", 0)
    return _chip.CYCLES_PER_MICROSECOND
