"""Issuing commands and collecting them, by the rules of the virtual card's dispatcher."""

import itertools
import time
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .cores import Cores, Note, Receipt

_MOST_UNPLACED = 64
_MOST_NOTES, _MOST_CONTENTS = 200_000, 64 << 20
_EXCLUSIVE, _RESULT, _QUEUE = 2, 4, 8


@dataclass
class Command:
    handle: int
    handler: int
    first: int
    count: int
    words: list[int]
    exclusive: bool
    wants_result: bool
    queued: bool
    sequence: int = 0
    slot: int = 0
    issued: int = 0
    issued_on_wall: float = 0
    completed: int = 0
    result: int = 0
    rejected: bool = False
    receipts: dict[int, tuple[int, int]] = field(default_factory=dict)  # taken, finished

    def cores(self) -> range:
        return range(self.first, self.first + self.count)


class Dispatcher:
    def __init__(self, cores: Cores, program: Mapping[str, Any]) -> None:
        self.cores = cores
        self.in_flight: dict[int, Command] = {}  # oldest first
        self.ended: list[Command] = []
        self.failure: dict[str, Any] | None = None
        self.notes: list[Note] = []
        self.truncated = False
        self.returned = False
        self.stop_wanted = False
        self._depth: int = program["depth"]
        self._deadline: int = program["deadline"]
        self._wall_limit: float = program["wall_limit"]
        self._plain: bool = program["plain"]
        self._one_at_a_time: list[int] = program["one_at_a_time"]
        self._from_host: deque[Command] = deque()
        self._unplaced: deque[Command] = deque()
        self._letters: dict[int, deque[Command]] = {}  # of the cores that have any
        self._traced: int = program["traced"]
        self._noted = self._noted_bytes = 0
        self._taken: dict[tuple[int, int], int] = {}  # by core and CPU, commands that it has noted
        self._sequences = itertools.count(1)
        # From when, on the card's clock and the host's, the kernels have had to return.
        self._ending = (0, time.monotonic()) if self._plain else None

    @property
    def busy(self) -> bool:
        has_work = self.in_flight or self._from_host or self._unplaced
        must_return = self.stop_wanted or self._plain
        return bool(has_work or must_return) and not self.returned and self.failure is None

    def submit(self, command: Command) -> None:
        self._from_host.append(command)

    def step(self) -> None:
        if not self.busy:
            return
        self._issue_all()
        self.cores.device.nudge()
        if self._traced:
            self._take_notes()
        if self.in_flight:
            self._collect()
        elif self._ending:
            self._await_return(*self._ending)
        elif self.stop_wanted:
            self.cores.tell_to_stop("stop")
            self._ending = self.cores.now(), time.monotonic()

    def _issue_all(self) -> None:
        while len(self.in_flight) < self._depth:
            unplaced = self._unplaced[0] if self._unplaced else None
            if unplaced and not self._awaits_its_turn(unplaced) and self._place(unplaced):
                self._issue(self._unplaced.popleft())
                continue
            if not self._from_host:
                return
            command = self._from_host[0]
            if command.exclusive and not self._busy_cores().isdisjoint(command.cores()):
                return
            if not command.queued and self._awaits_its_turn(command):
                return
            self._from_host.popleft()
            if not command.queued:
                self._issue(command)
            elif len(self._unplaced) < _MOST_UNPLACED:
                self._unplaced.append(command)
            else:
                command.rejected = True
                self.ended.append(command)

    def _awaits_its_turn(self, command: Command) -> bool:
        return command.handler in self._one_at_a_time and any(
            other.handler in self._one_at_a_time for other in self.in_flight.values()
        )

    def _busy_cores(self) -> set[int]:
        return {core for command in self.in_flight.values() for core in command.cores()}

    def _place(self, command: Command) -> bool:
        busy, free = self._busy_cores(), 0
        for core in self.cores.numbers:
            free = 0 if core in busy else free + 1
            if free == command.count:
                command.first = core + 1 - free
                return True
        return False

    def _issue(self, command: Command) -> None:
        taken = {other.slot for other in self.in_flight.values()}
        command.slot = next(slot for slot in itertools.count() if slot not in taken)
        command.sequence = next(self._sequences)
        flags = _EXCLUSIVE * command.exclusive | _RESULT * command.wants_result
        header = command.handler | (flags | _QUEUE * command.queued) << 8 | command.slot << 16
        words = [command.sequence, header, command.first | command.count << 16, *command.words]
        command.issued = command.completed = self.cores.now()
        command.issued_on_wall = time.monotonic()
        self.in_flight[command.handle] = command
        if self._traced:
            group = command.first, command.count
            self._keep(Note(command.issued, "issue", 255, 255, None, *group, 0, command.handle))
        for core in command.cores():
            self.cores.post(core, words)
            self._letters.setdefault(core, deque()).append(command)

    def _take_notes(self) -> None:
        for core in self.cores.numbers if self._plain else self._letters:
            if self.cores.collected[core] >= self._traced:
                continue
            for note in self.cores.notes(core, self._noted_bytes < _MOST_CONTENTS):
                if note.kind in ("take", "finish"):
                    taken = self._taken.get((core, note.cpu), 0) + (note.kind == "take")
                    self._taken[core, note.cpu] = taken
                    command = self._letters[core][taken - 1 - self.cores.collected[core]]
                    note = note._replace(link=command.handle)
                self._keep(note)

    def _keep(self, note: Note) -> None:
        self._noted += 1
        self._noted_bytes += len(note.contents)
        self.truncated = self._noted > _MOST_NOTES or self._noted_bytes >= _MOST_CONTENTS
        if self._noted <= _MOST_NOTES:
            self.notes.append(note)

    def _collect(self) -> None:
        now = self.cores.now()
        hopeful = False
        for core in list(self._letters):
            receipts, can_go_on = self.cores.collect(core)
            for receipt in receipts:
                self._note(core, receipt)
            hopeful |= can_go_on or bool(receipts)
        if self.failure or not self.in_flight:
            return
        oldest = next(iter(self.in_flight.values()))
        if cause := self._lateness(oldest.issued, oldest.issued_on_wall, now):
            self._fail(cause, oldest)
        elif not hopeful:
            self._fail("hopeless", oldest)

    def _note(self, core: int, receipt: Receipt) -> None:
        command = self._letters[core].popleft()
        if not self._letters[core]:
            del self._letters[core]
        # The host may look late, so it is the core's own reading of the clock that decides.
        if 0 < self._deadline < receipt.finished - command.issued:
            self._fail("deadline", command)
        if self.failure:
            return
        command.receipts[core] = receipt.taken, receipt.finished
        command.completed = max(command.completed, receipt.finished)
        if core == command.first:
            command.result = receipt.result
        if len(command.receipts) == command.count:
            self.ended.append(self.in_flight.pop(command.handle))

    def _await_return(self, since: int, since_on_wall: float) -> None:
        now = self.cores.now()
        if not self.cores.have_returned():
            if cause := self._lateness(since, since_on_wall, now):
                self.failure = {"cause": cause, "command": None, "cores": self.cores.unfinished()}
        elif self._plain and 0 < self._deadline < self.cores.last_return:
            self.failure = {"cause": "deadline", "command": None, "cores": [*self.cores.numbers]}
        elif self._plain and (cores := self.cores.gave_up()):
            self.failure = {"cause": "hopeless", "command": None, "cores": cores}
        else:
            self.returned = True

    def _lateness(self, since: int, since_on_wall: float, now: int) -> str | None:
        if 0 < self._deadline < now - since:
            return "deadline"
        return "wall" if 0 < self._wall_limit < time.monotonic() - since_on_wall else None

    def _fail(self, cause: str, command: Command) -> None:
        cores = [core for core in command.cores() if core not in command.receipts]
        self.failure = self.failure or {"cause": cause, "command": vars(command), "cores": cores}
