"""The trace of a run that was not rehearsed: its commands, and if asked its buffer calls."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from komorebi import _card
from komorebi._attached.ttnn_child.cores import Note
from komorebi._attached.ttnn_child.dispatcher import Command
from komorebi._base import chip
from komorebi._tracing.recording import EVENT, TracedBuffer, TracedPart, TracedTensor
from komorebi._tracing.trace import Trace

_MOST_EVENTS = 200_000


class Logbook:
    def __init__(
        self, name: str, sources: Mapping[str, str], parts: tuple[TracedPart, ...]
    ) -> None:
        self._name = name
        self._sources = sources
        self._parts = parts
        self._cpu = chip.CPUS.index(next(iter(parts[0].kernels)))
        self._rows: list[tuple[int, ...]] = []
        self._contents: dict[int, bytes] = {}
        self._noted: set[tuple[int, int]] = set()  # a core, and a command that it has traced
        self._truncated = False

    def buffers(self, core: int) -> tuple[TracedBuffer, ...]:
        return next((part for part in self._parts if core in part.cores), self._parts[0]).buffers

    def add_notes(self, notes: Iterable[Note], truncated: bool) -> None:
        self._truncated |= truncated
        for note in notes:
            if note.contents:
                self._contents[len(self._rows)] = note.contents
            self._noted.add((note.core, note.link))
            kind, wait = (
                _card.EVENT_KINDS.index(note.kind),
                _card.WAIT_KINDS.index(note.wait or "none"),
            )
            place = max(note.time, 0), kind, note.core, note.cpu, wait, 0
            self._rows.append((*place, note.buffer, note.pages, note.address, 0, note.link))

    def add(self, command: Command) -> None:
        self._truncated |= len(self._rows) > _MOST_EVENTS
        if len(self._rows) > _MOST_EVENTS or command.rejected:
            return

        def note(time: int, kind: str, core: int = chip.DISPATCHER) -> None:
            ours = core == chip.DISPATCHER
            cpu, group = (core, (command.first, command.count)) if ours else (self._cpu, (0, 0))
            code = _card.EVENT_KINDS.index(kind)
            self._rows.append((max(time, 0), code, core, cpu, 0, 0, *group, 0, 0, command.handle))

        if (chip.DISPATCHER, command.handle) not in self._noted:
            note(command.issued, "issue")
        for core, (taken, finished) in command.receipts.items():
            if (core, command.handle) not in self._noted:
                note(taken, "take", core)
                note(finished, "finish", core)
            note(finished, "report", core)
        note(command.completed, "complete")

    def trace(self, tensors: Sequence[TracedTensor]) -> Trace:
        events = np.array(self._rows, EVENT)
        order = np.argsort(events["time"], kind="stable")
        moved_to = np.argsort(order)
        return Trace(
            card="tenstorrent",
            program=self._name,
            events=events[order],
            kinds=_card.EVENT_KINDS,
            waits=_card.WAIT_KINDS,
            sites=[None],
            sources=self._sources,
            kernels=self._parts[0].kernels,
            buffers=self._parts[0].buffers,
            tensors=tuple(tensors),
            findings=(),
            contents={int(moved_to[row]): pages for row, pages in self._contents.items()},
            truncated=self._truncated,
            parts=self._parts if len(self._parts) > 1 else (),
        )
