"""CoverageView: what a grid's CTAs read and stored."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import traitlets

from komorebi_widgets import _assets
from komorebi_widgets._checks import WrongKind, whole_number
from komorebi_widgets._view import Json, View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from komorebi import KomorebiError
    from komorebi.cta import Launch

_MODES = ("tiles", "lanes", "slices")


class CoverageView(View):
    """A CTA kernel's launch, a step at a time: its regions, its lanes, and its grid filling.

    `source` is a launch, or the `km.KernelFault` that one raised. `cta` is a CTA's number or its
    `(x, y, z)`, and `all_ctas` shows them all. `mode` is `"tiles"`, `"lanes"` or `"slices"`; in the
    last, a `step` is a slice. The view opens at the CTA and the step of the first mistake.
    """

    _esm = _assets.module("coverage_view.js")
    _css = _assets.read(
        "parts/frame.css", "parts/findings.css", "parts/sources.css", "coverage_view.css"
    )

    cta: Any = traitlets.Any(0).tag(sync=True)
    all_ctas = traitlets.Bool(False).tag(sync=True)
    mode = traitlets.Any("tiles").tag(sync=True)
    step = traitlets.Any(0).tag(sync=True)

    def __init__(
        self,
        source: "Launch | KomorebiError",
        cta: int | tuple[int, ...] | None = None,
        *,
        step: int | None = None,
        mode: str = "tiles",
        all_ctas: bool = False,
    ) -> None:
        # Imported here, so that the other views do not load the language.
        from komorebi.cta import Launch
        from komorebi_widgets._data.coverage import CoverageData

        launch = getattr(source, "launch", source)
        if not isinstance(launch, Launch):
            raise WrongKind(
                "CoverageView takes what a CTA kernel's launch returned, or the km.KernelFault "
                "that it raised",
                source,
            )
        if not isinstance(all_ctas, int | np.integer | np.bool_) or all_ctas not in (0, 1):
            raise WrongKind("all_ctas must be True or False", all_ctas)
        self._launch, self._coverage = launch, CoverageData(launch)
        super().__init__()
        first, _ = self._coverage.mistake or (next(iter(self._coverage.step_counts), 0), 0)
        self.set_trait("cta", first if cta is None else cta)
        self.mode, self.all_ctas = mode, bool(all_ctas)
        self._data = self._coverage.data(self.cta)
        self.step = self._first_step() if step is None else step
        self.observe(self._keep_step, ["cta", "mode", "all_ctas"])

    @property
    def steps(self) -> int:
        """The last step's number."""
        return max(
            0, len(self._data["frames"] if self.mode == "slices" else self._shown_steps()) - 1
        )

    @property
    def sentence(self) -> str:
        """The caption."""
        if self.mode == "slices":
            return str(self._data["frames"][self.step])
        steps = self._shown_steps()
        return str(steps[self.step][self.mode]) if steps else "This CTA took no step."

    def figure(self) -> "Figure":
        """The tensors at this step, or the lanes, as a matplotlib figure."""
        from komorebi_widgets import _coverage_figures as figures

        if self.mode == "slices":
            return figures.draw_tensors(self._data, [], self.step, self.sentence)
        if self.mode == "lanes":
            held = self._steps_of_cta()
            number = held[self.step].get("number", self.step) if held else 0
            accesses = self._launch.steps(self.cta, number + 1)[-1].accesses if held else ()
            return figures.draw_lanes(self._data, accesses, self.sentence)
        shown = [self._shown_steps()]
        if self.all_ctas and self._data["complete"]:
            shown = list(self._data["ctas"].values())
        return figures.draw_tensors(self._data, shown, self.step, self.sentence)

    def _steps_of_cta(self) -> list[Json]:
        held = self._data["ctas"].get(str(self.cta))
        return self._coverage.steps(self.cta) if held is None else held

    def _shown_steps(self) -> list[Json]:
        return self._data["all"] if self.all_ctas and self.mode == "tiles" else self._steps_of_cta()

    def _first_step(self) -> int:
        """That of the first mistake, if there is one; the slices open finished."""
        if self.mode == "slices":
            return self.steps
        if (mistake := self._coverage.mistake) and mistake[0] == self.cta:
            return min(mistake[1], self.steps)
        lines = [self._data["sites"][str(step["site"])]["line"] for step in self._shown_steps()]
        blamed = (finding.line for finding in self._launch.findings if finding.line in lines)
        return next(map(lines.index, blamed), 0)

    def _keep_step(self, change: Json) -> None:
        self.step = min(self.step, self.steps)

    def _look_up(self, wanted: int) -> Json:
        return {"steps": self._coverage.steps(wanted)}

    @traitlets.validate("cta")
    def _valid_cta(self, proposal: Json) -> int:
        return self._launch.number_of(proposal["value"])

    @traitlets.validate("mode")
    def _valid_mode(self, proposal: Json) -> str:
        if not isinstance(mode := proposal["value"], str) or mode not in _MODES:
            raise WrongKind(f"mode must be one of {', '.join(map(repr, _MODES))}", mode)
        return str(mode)

    @traitlets.validate("step")
    def _valid_step(self, proposal: Json) -> int:
        step, count = whole_number(proposal["value"], "step"), self.steps + 1
        if not -count <= step < count:
            raise WrongKind(f"step must be a whole number from {-count} to {count - 1}", step)
        return step % count

    def _describe(self) -> str:
        return f"CoverageView of {self._data['name']!r}, {math.prod(self._launch.grid):,} CTAs"
