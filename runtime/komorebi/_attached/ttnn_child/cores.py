"""The cores of one run, through their mailboxes."""

import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import mailbox
from .device import Device
from .mailbox import OFFSETS

# How far one core's clock may be ahead of another's.
_CLOCK_SKEW = 1 << 20


class CodeTooLarge(Exception):
    """The kernels reach into the mailbox."""


class Receipt(NamedTuple):
    taken: int
    finished: int
    result: int


class Note(NamedTuple):
    time: int
    kind: str
    core: int
    cpu: int
    wait: str | None = None
    buffer: int = 0
    pages: int = 0
    address: int = 0
    link: int = 0
    contents: bytes = b""


class Cores:
    def __init__(self, device: Device, program: Mapping[str, Any]) -> None:
        self.device = device
        self.numbers: Sequence[int] = program["cores"]
        self.collected = dict.fromkeys(self.numbers, 0)
        self._program = program
        self._cpus = {core: part["cpus"] for part in program["parts"] for core in part["cores"]}
        self._posted = dict.fromkeys(self.numbers, 0)
        self._salt = random.getrandbits(32)
        self._running = list(self.numbers)
        self.origin = self.last_return = 0

    def launch(self) -> None:
        """The kernels then wait for `start`."""
        limits = self._program["wait_limit"], self._program["idle_limit"]
        for core in self.numbers:
            self._write(core, "canary", mailbox.heading(core, self._salt, *limits))
        self.list_tensors(self._program["tensors"])
        self.device.launch(self._program)

    def start(self) -> None:
        for core in self.numbers:
            if self._read(core, "canary", len(mailbox.CANARY)) != mailbox.CANARY:
                raise CodeTooLarge
        self.origin = self.device.clock(self.numbers[0])
        for core in self.numbers:
            self._write(core, "control.go", mailbox.GO)

    def now(self) -> int:
        """Cycles since the start. The cores' counters run in step."""
        return self.device.clock(self.numbers[0]) - self.origin

    def list_tensors(self, tensors: Sequence[tuple[int, int]]) -> None:
        listed = mailbox.tensor_list(tensors)
        for core in self.numbers:
            self._write(core, "tensors", listed)

    def post(self, core: int, words: Sequence[int]) -> None:
        position = self._posted[core]
        self._posted[core] += 1
        letter = mailbox.letter(words, position, self._salt)
        self._write(core, "letters", letter, position % mailbox.SLOTS * mailbox.LETTER.size)

    def collect(self, core: int) -> tuple[list[Receipt], bool]:
        """The commands that it has finished since the last call, and whether it can finish more."""
        counts = mailbox.FINISHED.unpack(self._read(core, "finished", mailbox.FINISHED.size))
        first = self.collected[core]
        ahead = [((counts[cpu] - first) % mailbox.CLOSED, cpu) for cpu in self._cpus[core]]
        done = min(min(ahead)[0], self._posted[core] - first)
        receipts = [self._receipt(core, position) for position in range(first, first + done)]
        self.collected[core] += done
        return receipts, not any(n == done and counts[cpu] & mailbox.CLOSED for n, cpu in ahead)

    def notes(self, core: int, with_contents: bool) -> list[Note]:
        """Takes each note that a CPU is standing still for."""
        size, found = mailbox.NOTE.size, []
        rows = mailbox.NOTE.iter_unpack(self._read(core, "notes", size * mailbox.CPUS))
        for cpu, (number, read, *_) in enumerate(rows):
            if number == read:
                continue
            # Read again: the first look may have come between two of the CPU's stores.
            what, pages, clock = mailbox.NOTE.unpack(self._read(core, "notes", size, cpu * size))[
                2:
            ]
            kind = mailbox.EVENTS[(what & 0xFF) % len(mailbox.EVENTS)]
            wait = mailbox.WAITS[(what >> 8 & 0xFF) % len(mailbox.WAITS)]
            buffer, count, address = what >> 16, pages & 0x7FF, pages >> 11
            contents = b""
            ring = self._buffers(core).get(buffer)
            if with_contents and kind == "push" and ring and 0 < count <= ring["pages"]:
                contents = self.device.read(core, address, count * ring["page_bytes"])
            self._write(core, "notes", mailbox.WORD.pack(number), cpu * size + 4)
            (time,) = self._times([clock])
            found.append(Note(time, kind, core, cpu, wait, buffer, count, address, 0, contents))
        return found

    def tell_to_stop(self, reason: str) -> None:
        for core in self.numbers:
            self._write(core, "control.stop", mailbox.WORD.pack(mailbox.REASONS.index(reason)))

    def have_returned(self) -> bool:
        while self._running:
            statuses = self._statuses(self._running[-1])
            own = [statuses[cpu] for cpu in self._cpus[self._running[-1]]]
            if any(status["state"] != "returned" for status in own):
                return False
            self.last_return = max(self.last_return, *self._times([one["clock"] for one in own]))
            self._running.pop()
        return True

    def unfinished(self) -> list[int]:
        return [
            core
            for core in self._running
            if any(status["state"] == "running" for status in self._statuses(core))
        ]

    def gave_up(self) -> list[int]:
        return [c for c in self.numbers if any(one["gave_up"] for one in self._statuses(c))]

    def look(self, core: int) -> dict[str, Any]:
        if core not in self.collected:
            return {"cpus": mailbox.statuses(bytes(mailbox.STATUS.size * mailbox.CPUS))}
        return {
            "cpus": self._statuses(core),
            "reports": self.collected[core],
            "full": {index: self.device.full_pages(core, index) for index in self._buffers(core)},
        }

    def _buffers(self, core: int) -> dict[int, Mapping[str, Any]]:
        return {
            index: {"page_bytes": page_bytes, "pages": memory["size"] // page_bytes}
            for memory in self._program["buffers"]
            if core in memory["cores"]
            for index, _, page_bytes in memory["uses"]
        }

    def _statuses(self, core: int) -> list[dict[str, Any]]:
        statuses = mailbox.statuses(self._read(core, "status", mailbox.STATUS.size * mailbox.CPUS))
        for cpu in self._cpus[core]:
            if statuses[cpu]["state"] == "absent":  # it has yet to say that it has started
                statuses[cpu]["state"] = "running"
        return statuses

    def _receipt(self, core: int, position: int) -> Receipt:
        size = mailbox.RECEIPT.size
        data = self._read(core, "receipts", size, position % mailbox.SLOTS * size)
        *finished_at, result, taken_at, _ = mailbox.RECEIPT.unpack(data)
        taken, *finished = self._times([taken_at, *(finished_at[cpu] for cpu in self._cpus[core])])
        has_writer = 1 in self._cpus[core]
        return Receipt(taken, max(finished), result if has_writer else 0)

    def _times(self, stamps: Sequence[int]) -> list[int]:
        """Kernels note the clock's low word, which wraps every 3 s."""
        latest = self.now() + _CLOCK_SKEW
        return [latest - ((latest + self.origin - at) & mailbox.WORD_MASK) for at in stamps]

    def _read(self, core: int, member: str, count: int, offset: int = 0) -> bytes:
        return self.device.read(core, self._program["mailbox"] + OFFSETS[member] + offset, count)

    def _write(self, core: int, member: str, data: bytes, offset: int = 0) -> None:
        self.device.write(core, self._program["mailbox"] + OFFSETS[member] + offset, data)
