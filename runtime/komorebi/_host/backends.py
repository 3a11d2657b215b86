"""Opening a card. This is the only module that knows which back ends there are."""

import os
from collections.abc import Callable

from komorebi._backend import Card
from komorebi._base import arguments
from komorebi._virtual.card import VirtualCard

BACKENDS = ("virtual", "tenstorrent")


def chosen(backend: object) -> str:
    """None leaves it to the variable KM_CARD."""
    if backend is None:
        return arguments.choice(os.environ.get("KM_CARD") or "virtual", "KM_CARD", BACKENDS)
    return arguments.choice(backend, "backend", BACKENDS)


def open_card(
    backend: str, number: int, kernel_bytes: int | None, log: Callable[[str], object]
) -> Card:
    if backend == "virtual":
        return VirtualCard(kernel_bytes)
    # Imported late: it needs processes and sockets, which not every Python has.
    from komorebi._attached.card import AttachedCard

    return AttachedCard(number, kernel_bytes, log)
