"""The base of the views that follow a run while it is loaded."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import traitlets
from IPython.core.getipython import get_ipython

from komorebi import KernelFailed, Run
from komorebi_widgets._data.source import Source, origin_of, trace_of
from komorebi_widgets._view import View

# Redrawing may take this share of the time, however long the trace grows.
_MOST_REDRAWING = 0.2
_SHORT_TRACE = 20_000


class RunView(View):
    # The front end counts up for each step that it wants the card itself to take.
    _advances = traitlets.Int(0).tag(sync=True)
    _run: Run | None = None
    _unfollow: Callable[[], None] | None = None

    def _read(self, source: Source) -> None:
        """Sets `_trace`. Comes before `__init__`, so that a bad argument opens no widget."""
        self._run = source if isinstance(source, Run) else None
        self._trace = trace_of(source, type(self).__name__)
        self._origin = origin_of(self._trace)
        if self._run and self._running and not self._origin:
            # A CPU may have run ahead of the card's clock, and earlier events may yet join its own.
            settled = self._trace.events["time"].searchsorted(self._run.cycles)
            self._trace = replace(self._trace, events=self._trace.events[:settled])

    def _start_following(self) -> None:
        self._next_redraw = 0.0
        self._stepping = self._behind = False
        if self._run:
            self._unfollow = self._run.follow(self._watch)

    @property
    def _running(self) -> bool:
        """Whether the card has a command to get on with."""
        return bool(self._run and self._run.busy)

    def close(self) -> None:
        if self._unfollow:
            self._unfollow()
        super().close()

    def _follow(self) -> None:
        """Shows `_trace`, which may have grown."""
        raise NotImplementedError

    def _step_card(self) -> None:
        raise NotImplementedError

    def _run_card(self, cycles: int, until: Callable[[], bool]) -> None:
        """Advances the card by these cycles at a time, until there is something new to show."""
        total = 0
        while self._run and self._running:
            # The view shows a fault, and the run raises it again at its next wait.
            with suppress(KernelFailed):
                self._run.step(cycles, timeout=None)
            self._read(self._run)
            if until():
                return
            total += cycles
            # Strides grow to cross a long silence: gently, unless each look at the trace is dear.
            cycles = max(cycles, total if len(self._trace.events) > _SHORT_TRACE else total // 64)

    def _watch(self) -> None:
        shell = get_ipython()
        if self._stepping:
            return
        if time.monotonic() >= self._next_redraw or not (shell or self._running):
            self._catch_up()
        elif shell and not self._behind:
            self._behind = True
            shell.events.register("post_execute", self._after_cell)

    def _after_cell(self) -> None:
        if shell := get_ipython():
            shell.events.unregister("post_execute", self._after_cell)
        self._behind = False
        self._catch_up()

    def _catch_up(self) -> None:
        started = time.monotonic()
        if self._run:
            self._read(self._run)
        with self.hold_sync():
            self._follow()
        self._next_redraw = started + (time.monotonic() - started) / _MOST_REDRAWING

    @traitlets.observe("_advances")
    def _advance(self, change: object) -> None:
        self._stepping = True
        try:
            with self.hold_sync():
                self._step_card()
        finally:
            self._stepping = False
