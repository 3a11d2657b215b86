"""What a wait returns for a command."""

from dataclasses import dataclass

from komorebi._base import chip


@dataclass(frozen=True)
class Event:
    """How the command `handle` ended.

    `kind` is `"done"` once it is complete. `result` is the leader's word, if that was asked for.
    `microseconds` is card time, from its issue to its completion.
    """

    handle: int
    kind: str
    result: int | None
    microseconds: float
    auxiliary: int
    """The first core of its group."""

    @property
    def us(self) -> float:
        """Short for `microseconds`."""
        return self.microseconds

    @property
    def ticks(self) -> int:
        """That time on the dispatcher's 50 MHz timer."""
        return round(self.microseconds * chip.TICKS_PER_MICROSECOND)
