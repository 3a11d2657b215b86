"""The checked arguments of `Program.dynamic`, which lets handlers send routed messages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from komorebi._base import arguments, chip
from komorebi._programs.handlers import Handler, look_up

MOST_HANDLERS = 4
_DRAM_BYTES = chip.DRAM_BANKS * 0xFE00_0000


@dataclass(frozen=True)
class Dynamic:
    """The checked arguments of `Program.dynamic`."""

    handlers: tuple[str | int, ...]
    message_bytes: int
    max_live: int
    queue_messages: int
    counters: int
    bins: int
    idle_cycles: int

    def __post_init__(self) -> None:
        if not 1 <= len(self.handlers) <= MOST_HANDLERS:
            raise ValueError(f"dynamic takes one to four handlers, not {len(self.handlers)}")
        if self.message_bytes not in (64, 128, 192, 256):
            raise ValueError(f"message_bytes must be 64, 128, 192 or 256, not {self.message_bytes}")
        if self.queue_messages < 32 or self.queue_messages.bit_count() != 1:
            raise ValueError(
                f"queue_messages must be a power of two, at least 32, not {self.queue_messages}"
            )
        if self.max_live > self.queue_messages:
            raise ValueError(
                f"max_live is {self.max_live}, but it can be at most queue_messages "
                f"({self.queue_messages}): all the messages may be for one core"
            )
        if self.quota == 0:
            raise ValueError(
                f"max_live is {self.max_live}, but it must be at least "
                f"{chip.CORES - self.counters}, so that each rank of the grid can send one message"
            )
        if (size := chip.CORES * self.inbox_bytes) > _DRAM_BYTES:
            raise ValueError(
                f"{chip.CORES} inboxes of {self.queue_messages:,} messages need {size:,} bytes, "
                "which is more than the card's DRAM: lower queue_messages"
            )

    @property
    def quota(self) -> int:
        return self.max_live // (chip.CORES - self.counters)

    @property
    def inbox_bytes(self) -> int:
        return self.queue_messages * self.message_bytes

    def numbers(self, named: Mapping[str, Handler]) -> tuple[int, ...]:
        numbers = [look_up(named, one) if isinstance(one, str) else one for one in self.handlers]
        if len(set(numbers)) < len(numbers):
            raise ValueError(f"dynamic was given a handler twice: {list(self.handlers)}")
        return tuple(map(int, numbers))


def checked(handlers: Sequence[object], **options: object) -> Dynamic:
    most = {"counters": 4}
    return Dynamic(
        tuple(
            one
            if isinstance(one, str)
            else arguments.whole(one, "a dynamic handler", 1, chip.LAST_HANDLER)
            for one in handlers
        ),
        **{
            name: arguments.whole(
                value, name, int(name != "idle_cycles"), most.get(name, arguments.LARGEST_WORD)
            )
            for name, value in options.items()
        },
    )
