"""Timeline: a lane for each CPU of a core."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import traitlets

from komorebi_widgets import _assets
from komorebi_widgets._checks import checked_core
from komorebi_widgets._data.findings import described, errors_of, race_on, warnings_of
from komorebi_widgets._data.lanes import CoreLanes
from komorebi_widgets._data.source import Source, first_core, origin_of, trace_of, working_cores
from komorebi_widgets._view import Json, View
from komorebi_widgets._words import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEAST_MARGIN_CYCLES = 500


class Timeline(View):
    """When each CPU of one `core` works, when it waits, and for what.

    `source` and `other` are each a run, its trace, or the error that it raised. Two runs share
    one scale, and each starts when the core takes its first command. `labels` has a caption
    for each. A single run with a race opens on its two accesses, with both cores' lanes.
    """

    _esm = _assets.module("timeline.js")
    _css = _assets.read("parts/frame.css", "parts/findings.css", "timeline.css")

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
        """What sets the pace, on a line for each run or core."""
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
        self._race = None if self._traces[1:] else race_on(self._traces[0], self.core)
        if self._race:
            others = {access.core for access in self._race.accesses} - {self.core}
            self._runs += [CoreLanes(self._traces[0], one) for one in others if one is not None]
            starts = [run.first_cycle for run in self._runs if run.cycles]
            origin = min(starts + [access.time for access in self._race.accesses])
            for run in self._runs:
                run.origin = origin
        with self.hold_sync():
            self._span = self._span_of_race()
            self._show()

    def _race_times(self) -> list[int]:
        accesses = self._race.accesses if self._race else ()
        return [access.time - self._runs[0].origin for access in accesses]

    def _cycles(self) -> int:
        return max(1, *(run.end for run in self._runs), *self._race_times())

    def _span_of_race(self) -> list[int]:
        """Round its two accesses, if they would be lost in the whole run."""
        if not (times := self._race_times()):
            return []
        margin = max(max(times) - min(times), _LEAST_MARGIN_CYCLES)
        start, end = max(0, min(times) - margin), min(self._cycles(), max(times) + margin)
        return [start, end] if end - start < self._cycles() / 2 else []

    def _zoom(self, change: object) -> None:
        if any(run.is_long for run in self._runs):
            self._show()

    def _show(self) -> None:
        cycles, captions = self._cycles(), self._captions
        if len(self._runs) > len(captions):
            captions = [{"label": f"Core {run.core}", "core": run.core} for run in self._runs]
        data: Json = {
            "core": self.core,
            "cores": working_cores(self._traces[0]),
            "cycles": cycles,
            "runs": [
                run.data(*(self._span or [0, cycles])) | caption
                for run, caption in zip(self._runs, captions, strict=True)
            ],
        }
        found = (one for trace in self._traces for one in errors_of(trace) + warnings_of(trace))
        if findings := dict.fromkeys(filter(None, [self._race, *found])):
            data["findings"] = list(map(described, findings))
        if self._race:
            data["marks"] = [
                {"core": access.core, "cpu": access.cpu, "time": time}
                for access, time in zip(self._race.accesses, self._race_times(), strict=True)
            ]
        self._data = data

    def _describe(self) -> str:
        pairs = zip(self._captions, self._traces, strict=True)
        names = " and ".join(repr(caption.get("label", trace.program)) for caption, trace in pairs)
        return f"Timeline of {names}, core {self.core}"


def _captions(labels: object, runs: int) -> list[Json]:
    if labels is None:
        return [{}] * runs
    if not isinstance(labels, list | tuple) or not all(isinstance(one, str) for one in labels):
        raise TypeError(f"labels must be a list of strings, one for each run, not {labels!r}")
    if len(labels) != runs:
        raise ValueError(f"{counted(len(labels), 'label')} cannot name {counted(runs, 'run')}")
    return [{"label": label} for label in labels]
