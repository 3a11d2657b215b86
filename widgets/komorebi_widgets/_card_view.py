"""CardView: the chip's floor plan over time."""

from typing import TYPE_CHECKING

import traitlets

from komorebi_widgets import _assets
from komorebi_widgets._checks import checked_core
from komorebi_widgets._data.card_frames import MOST_FRAMES, CardFrames
from komorebi_widgets._data.source import Source, first_core, working_cores
from komorebi_widgets._run_view import RunView
from komorebi_widgets._view import Json
from komorebi_widgets._words import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STEP_CYCLES = 100


class CardView(RunView):
    """Every core, DRAM bank and transfer of a run, over time.

    `source` is a run, its trace, or the error that it raised. Clicking a core sets `core`, which
    can be linked to another view's.
    """

    _esm = _assets.module("card_view.js")
    _css = _assets.read("parts/frame.css", "parts/findings.css", "card_view.css")

    core = traitlets.Any(0).tag(sync=True)
    _frame = traitlets.Int(0, min=0, max=MOST_FRAMES - 1).tag(sync=True)

    def __init__(self, source: Source, core: int | None = None) -> None:
        self._read(source)
        core = first_core(self._trace) if core is None else checked_core(core)
        super().__init__()
        self.core = core
        self._show()
        self._frame = self._frames.count - 1 if self._running else self._frames.opening()
        self._start_following()

    @property
    def sentence(self) -> str:
        """What the card is doing at the current moment."""
        return self._frames.sentence(self._frame)

    def figure(self) -> "Figure":
        """The cores at the current moment, as a matplotlib figure."""
        from komorebi_widgets._figures import draw_card

        frames = self._frames
        threads = frames.threads.states[self._frame] if frames.threads else None
        return draw_card(
            self.sentence, frames.cpus[self._frame], frames.groups[self._frame], threads
        )

    @traitlets.validate("core")
    def _validate(self, proposal: Json) -> int:
        return checked_core(proposal["value"])

    def _follow(self) -> None:
        known = self._frames.end
        self._show()
        last = self._frames.count - 1
        self._frame = last if self._frames.end != known else min(self._frame, last)

    def _step_card(self) -> None:
        known = len(self._trace.events)
        cycles = max(_STEP_CYCLES, int(self._frames.length))
        self._run_card(cycles, lambda: len(self._trace.events) > known)
        self._follow()

    def _show(self) -> None:
        self._frames = CardFrames(self._trace)
        self._data = self._frames.data() | {"running": self._running}

    def _describe(self) -> str:
        cores = counted(len(working_cores(self._trace)), "core")
        return f"CardView of {self._trace.program!r} on {cores}"
