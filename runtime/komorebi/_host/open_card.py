"""What a session shares with its tensors, and with the CTA launches that borrow it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from komorebi._backend import Card
from komorebi._base.turns import Turns
from komorebi._errors import KomorebiError
from komorebi._host.driver import Driver


class OpenCard:
    def __init__(self, card: Card, log: Callable[[str], object]) -> None:
        self.card: Card | None = card  # None once it is closed
        self.log = log
        self.turns = Turns()
        self.driver: Driver | None = None  # of the last load or launch

    @property
    def live(self) -> Driver | None:
        """The driver of the run that is loaded, if one is."""
        return self.driver if self.driver and self.driver.ended_because is None else None

    def require(self) -> Card:
        if self.card is None:
            raise KomorebiError("This session has been closed. Open another with km.Session().")
        return self.card

    def reading(self) -> AbstractContextManager[object]:
        """The turn, unless this card can be read in the middle of another thread's wait."""
        return nullcontext() if self.require().reads_during_waits else self.turns.lock

    def abort_run(self, reason: str) -> None:
        if driver := self.live:
            driver.abort(reason)

    def abort_and_close(self) -> None:
        card, self.card = self.card, None
        try:
            self.abort_run("its card was closed")
        finally:
            self.driver = None
            if card:
                card.close()
