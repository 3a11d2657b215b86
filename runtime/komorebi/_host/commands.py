"""The books on a run's commands: which are pending, which have ended, which were waited for."""

from collections.abc import Callable, Iterable

from komorebi._backend import Command
from komorebi._base import arguments, chip
from komorebi._base.event import Event
from komorebi._errors import CommandRejected, KomorebiError

_REMEMBERED = 4096
_QUEUE_IS_FULL = 9


class Commands:
    def __init__(self, saw: Callable[[Iterable[int]], None]) -> None:
        self._saw = saw  # told of the commands whose end the host program learns of
        self.pending: dict[int, tuple[tuple[int, int], bool]] = {}  # the group, and `result`
        self.events: dict[int, Event] = {}  # ended, and not yet returned by a wait
        self.last_handle = 0
        self.completed = 0
        self._recent: dict[int, Command] = {}
        self._unseen: set[int] = set()  # ended, but the host program does not know
        self._drained_through = 0

    def note_sent(self, handle: int, group: tuple[int, int], result: bool) -> None:
        self.last_handle = handle
        self.pending[handle] = group, result

    def note_ended(self, command: Command) -> None:
        handle = command.handle
        if handle not in self.pending:
            return
        self._recent[handle] = command
        self._recent.pop(handle - _REMEMBERED, None)
        self.events[handle] = Event(
            handle,
            "rejected" if command.rejected else "done",
            command.result if self.pending[handle][1] else None,
            (command.completed - command.issued) / chip.CYCLES_PER_MICROSECOND,
            command.first,
        )
        self._unseen.add(handle)
        self.completed += not command.rejected
        del self.pending[handle]

    def known(self, handles: Iterable[object]) -> list[int]:
        """Checks that each can still be waited for."""
        given = arguments.listed(handles, "handles", "handles", ordered=False)
        checked = [arguments.whole(handle, "a handle", 1, 2**64) for handle in given]
        for handle in checked:
            if handle > self.last_handle:
                raise KomorebiError(f"This run has given out no handle {handle}.")
            if handle not in self.pending and handle not in self.events:
                raise KomorebiError(
                    f"Handle {handle} has been waited for already; a wait returns each event once."
                )
        return checked

    def remembered(self, handle: int) -> Command | None:
        """The command if it has ended, and None if it is pending."""
        if handle not in self._recent and self.known([handle])[0] not in self.pending:
            raise KomorebiError(f"Only the last {_REMEMBERED} commands are remembered.")
        return self._recent.get(handle)

    def hand_over(self, handles: list[int]) -> list[Event]:
        self._refuse_rejected(handles)
        events = [self.events[handle] for handle in handles]
        self._saw(handles)
        for handle in handles:
            self._unseen.discard(handle)
            self.events.pop(handle, None)
        return events

    def learn(self, handles: Iterable[int]) -> None:
        """The host program is being told that these have ended."""
        if fresh := [handle for handle in handles if handle in self._unseen]:
            self._saw(fresh)
            self._unseen.difference_update(fresh)

    def learn_all(self) -> None:
        self.learn(sorted(self._unseen))

    def drain(self) -> int:
        """How many have ended that no wait, and no earlier drain, has covered."""
        fresh = [handle for handle in self.events if handle > self._drained_through]
        self._refuse_rejected(fresh)
        self._drained_through = self.last_handle
        self.learn_all()
        return len(fresh)

    def _refuse_rejected(self, handles: Iterable[int]) -> None:
        for handle in handles:
            if self.events[handle].kind == "rejected":
                del self.events[handle]
                raise CommandRejected(
                    f"The dispatcher refused command {handle}: 64 queued commands were already "
                    "waiting for cores. Wait for some of them, then submit it again.",
                    handle=handle,
                    reason=_QUEUE_IS_FULL,
                    reason_name="queue",
                )
