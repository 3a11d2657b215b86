"""BufferView: one core as a pipeline, a step at a time."""

from typing import TYPE_CHECKING, Any

import traitlets

from komorebi_widgets import _assets
from komorebi_widgets._checks import checked_core, whole_number
from komorebi_widgets._data.findings import race_on
from komorebi_widgets._data.source import Source, first_core, working_cores
from komorebi_widgets._data.story import Story
from komorebi_widgets._data.window import Window
from komorebi_widgets._run_view import RunView
from komorebi_widgets._words import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STEP_CYCLES = 16


class BufferView(RunView):
    """One core's circular buffers, CPUs and source lines, a step at a time.

    `source` is a run, its trace, or the error that it raised. The view opens at the start of the
    first core that worked, or at the fault or race if there was one. `core` and `step` choose
    otherwise, and can be set or linked later. A negative `step` counts from the end.
    """

    _esm = _assets.module("buffer_view.js")
    _css = _assets.read(
        "parts/frame.css",
        "parts/findings.css",
        "parts/tile.css",
        "parts/sources.css",
        "buffer_view.css",
    )

    core = traitlets.Any(0).tag(sync=True)
    step = traitlets.Any(0).tag(sync=True)

    def __init__(self, source: Source, core: int | None = None, *, step: int | None = None) -> None:
        self._read(source)
        self._from_error = isinstance(source, Exception)
        core = first_core(self._trace) if core is None else checked_core(core)
        self._story = Story(self._trace, core)
        step = self._opening_step() if step is None else self._checked_step(step)
        super().__init__()
        self.core, self.step = core, step
        self._show(step)
        self.observe(self._change_core, "core")
        self.observe(self._change_step, "step")
        self._start_following()

    @property
    def steps(self) -> int:
        """The number of this core's last step."""
        return self._story.steps

    @property
    def sentence(self) -> str:
        """What happens at the current step."""
        return str(self._window.steps[self.step - self._window.first]["sentence"])

    def figure(self) -> "Figure":
        """The buffers and CPUs at the current step, as a matplotlib figure."""
        from komorebi_widgets._figures import draw_buffers

        title = f"Core {self.core}, step {self.step}. {self.sentence}"
        return draw_buffers(title, self._data, self._window.picture(self.step))

    def _opening_step(self) -> int:
        story = self._story
        if not story.failed and (race := race_on(self._trace, story.core)):
            return story.step_at(max(one.time for one in race.accesses if one.core == story.core))
        return self.steps if story.failed or self._from_error else 0

    def _checked_step(self, value: object) -> int:
        step = whole_number(value, "step")
        if not -self.steps - 1 <= step <= self.steps:
            raise ValueError(f"core {self._story.core} has steps 0 to {self.steps}, and no {step}")
        return step % (self.steps + 1)

    @traitlets.validate("core", "step")
    def _validate(self, proposal: dict[str, Any]) -> int:
        check = checked_core if proposal["trait"].name == "core" else self._checked_step
        return check(proposal["value"])

    def _change_core(self, change: dict[str, Any]) -> None:
        self._story = Story(self._trace, self.core)
        with self.hold_sync():
            self._show(self._opening_step())
            self.step = self._opening_step()

    def _change_step(self, change: dict[str, Any]) -> None:
        if not self._window.first <= self.step <= self._window.last:
            self._show(self.step)

    def _follow(self) -> None:
        known, self._story = self.steps, Story(self._trace, self.core)
        step = self.steps if self.steps != known else self.step
        self._show(step)
        self.step = step

    def _step_card(self) -> None:
        wanted = self.step + 1
        if wanted > self.steps:
            self._run_card(_STEP_CYCLES, lambda: Story(self._trace, self.core).steps >= wanted)
        self._story = Story(self._trace, self.core)
        self._show(min(wanted, self.steps))
        self.step = min(wanted, self.steps)

    def _show(self, step: int) -> None:
        self._window = Window(self._story, step)
        with self.hold_sync():
            self._wanted, self._detail = None, {}
            cores = working_cores(self._trace)
            self._data = self._window.data() | {"cores": cores, "running": self._running}

    def _look_up(self, wanted: int) -> dict[str, Any]:
        return self._window.tile(wanted)

    def _describe(self) -> str:
        steps = counted(self.steps, "step")
        return f"BufferView of {self._trace.program!r}, core {self.core}: {steps}"
