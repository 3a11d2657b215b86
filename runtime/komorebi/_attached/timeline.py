"""The trace of a run that was not rehearsed: its commands, by the attached card's own clock."""

from collections.abc import Sequence

import numpy as np

from komorebi import _card, _chip
from komorebi._attached.kernels import Kernels
from komorebi._attached.ttnn_child.dispatcher import Command
from komorebi._trace import EVENT, Trace, TracedBuffer, TracedTensor

_MOST_EVENTS = 200_000
_DISPATCHER = 255


class Timeline:
    def __init__(self, name: str, kernels: Kernels, buffers: tuple[TracedBuffer, ...]) -> None:
        self._name = name
        self._kernels = kernels
        self._buffers = buffers
        self._cpu = _chip.CPUS.index(next(iter(kernels.by_cpu)))
        self._rows: list[tuple[int, ...]] = []
        self._truncated = False

    def add(self, command: Command) -> None:
        self._truncated = len(self._rows) > _MOST_EVENTS
        if self._truncated or command.rejected:
            return

        def note(time: int, kind: str, core: int = _DISPATCHER) -> None:
            ours = core == _DISPATCHER
            cpu, group = (core, (command.first, command.count)) if ours else (self._cpu, (0, 0))
            code = _card.EVENT_KINDS.index(kind)
            self._rows.append((max(time, 0), code, core, cpu, 0, 0, *group, 0, 0, command.handle))

        note(command.issued, "issue")
        for core, (taken, finished) in command.receipts.items():
            note(taken, "take", core)
            note(finished, "finish", core)
            note(finished, "report", core)
        note(command.completed, "complete")

    def trace(self, tensors: Sequence[TracedTensor]) -> Trace:
        events = np.array(self._rows, EVENT)
        return Trace(
            card="tenstorrent",
            program=self._name,
            events=events[np.argsort(events["time"], kind="stable")],
            kinds=_card.EVENT_KINDS,
            waits=_card.WAIT_KINDS,
            sites=[None],
            sources=self._kernels.sources,
            kernels=self._kernels.by_cpu,
            buffers=self._buffers,
            tensors=tuple(tensors),
            findings=(),
            contents={},
            truncated=self._truncated,
        )
