"""Timeline: a lane for each CPU of a core."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import traitlets

from komorebi_widgets import _assets
from komorebi_widgets._checks import checked_core
from komorebi_widgets._data.lanes import CoreLanes
from komorebi_widgets._data.source import Source, first_core, origin_of, trace_of, working_cores
from komorebi_widgets._view import Json, View
from komorebi_widgets._words import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Timeline(View):
    """When each CPU of one `core` works, when it waits, and for what.

    `source` and `other` are each a run, its trace, or the error that it raised. Two runs share
    one scale, and each starts when the core takes its first command. `labels` has a caption
    for each.
    """

    _esm = _assets.module("timeline.js")
    _css = _assets.read("parts/frame.css", "timeline.css")

    core = traitlets.Any(0).tag(sync=True)
    # The cycles in sight; empty for all of them.
    _span: "traitlets.List[Any]" = traitlets.List().tag(sync=True)

    def __init__(
        self,
        source: Source,
        other: Source | None = None,
        *,
        core: int | None = None,
        labels: Sequence[str] | None = None,
    ):
        given = [source] if other is None else [source, other]
        self._captions = _captions(labels, len(given))
        self._traces = [trace_of(each, "Timeline") for each in given]
        core = first_core(self._traces[0]) if core is None else checked_core(core)
        super().__init__()
        self._origin = origin_of(*self._traces)
        self.core = core
        self._change_core()
        self.observe(self._change_core, "core")
        self.observe(self._zoom, "_span")

    @property
    def sentence(self) -> str:
        """What sets the pace, on a line for each run."""
        return "\n".join(run.bottleneck() for run in self._runs)

    def figure(self) -> "Figure":
        """The lanes in sight, as a matplotlib figure."""
        from komorebi_widgets._figures import draw_lanes

        return draw_lanes(self._data, self._span or [0, self._data["cycles"]])

    @traitlets.validate("core")
    def _validate(self, proposal: Json) -> int:
        return checked_core(proposal["value"])

    def _change_core(self, change: object = None) -> None:
        self._runs = [CoreLanes(trace, self.core) for trace in self._traces]
        with self.hold_sync():
            self._span = []
            self._show()

    def _zoom(self, change: object) -> None:
        if any(run.is_long for run in self._runs):
            self._show()

    def _show(self) -> None:
        cycles = max(1, *(run.cycles for run in self._runs))
        self._data = {
            "core": self.core,
            "cores": working_cores(self._traces[0]),
            "cycles": cycles,
            "runs": [
                run.data(*(self._span or [0, cycles])) | caption
                for run, caption in zip(self._runs, self._captions, strict=True)
            ],
        }

    def _describe(self) -> str:
        names = " and ".join(repr(run.get("label", run["program"])) for run in self._data["runs"])
        return f"Timeline of {names}, core {self.core}"


def _captions(labels: object, runs: int) -> list[Json]:
    if labels is None:
        return [{}] * runs
    if not isinstance(labels, list | tuple) or not all(isinstance(one, str) for one in labels):
        raise TypeError(f"labels must be a list of strings, one for each run, not {labels!r}")
    if len(labels) != runs:
        raise ValueError(f"{counted(len(labels), 'label')} cannot name {counted(runs, 'run')}")
    return [{"label": label} for label in labels]
