"""DebugView: a debugger beside the kernels' sources."""

from typing import TYPE_CHECKING, Any

import traitlets

from komorebi import Debugger, KomorebiError
from komorebi_widgets import _assets
from komorebi_widgets._checks import WrongKind
from komorebi_widgets._data import inspection
from komorebi_widgets._data.findings import described
from komorebi_widgets._view import Json, View

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOVES = ("backward", "step_back", "step", "forward")
_REASONS = {
    "start": "This is its first line.",
    "end": "This is as far as it got.",
    "breakpoint": "It stopped at a breakpoint.",
    "watch": "It stopped at a change of a watch.",
    "finding": "This is the moment of the finding.",
}


class DebugView(View):
    """A debugger, with the sources of a core's five CPUs, its variables, buffers and dest.

    `source` is a run, a launch, the error that one raised, or a `Debugger`. `core`, `cpu` and
    `cluster` are as in `Run.debug`, so with none of them it opens at the finding. A click on a line
    sets a breakpoint.
    """

    _esm = _assets.module("debug_view.js")
    _css = _assets.read(
        "parts/frame.css", "parts/sources.css", "parts/findings.css", "debug_view.css"
    )

    # The last thing that the front end asked for. It has a `serial`, so that it always changes.
    _request = traitlets.Dict().tag(sync=True)
    _sources = traitlets.Dict().tag(sync=True)

    debugger: Debugger
    """What it shows. After moving this from Python, call `refresh`."""

    def __init__(
        self,
        source: object,
        core: int | None = None,
        cpu: str | None = None,
        cluster: int | None = None,
    ) -> None:
        asked: Json = {"core": core, "cpu": cpu, "cluster": cluster}
        asked = {name: value for name, value in asked.items() if value is not None}
        if isinstance(source, Debugger):
            source.switch(**asked)
            self.debugger = source
        elif callable(debug := getattr(source, "debug", None)):
            self.debugger = debug(**asked)
        else:
            raise WrongKind("DebugView shows a run, a launch or the error that one raised", source)
        self._frame = 0
        self._tile: tuple[str, int] | None = None
        self._watched: list[str] = []
        super().__init__()
        self.refresh()

    @property
    def sentence(self) -> str:
        """Where the CPU is, and why."""
        debugger = self.debugger
        where = f"{inspection.title_of(debugger)} is at {debugger.where}."
        return f"{where[0].upper()}{where[1:]} {_REASONS.get(debugger.reason, '')}".strip()

    def refresh(self) -> None:
        """Show where the debugger is now."""
        self._frame = 0
        self._show()

    def figure(self) -> "Figure":
        """The lines around the current one, and the variables, as a matplotlib figure."""
        from komorebi_widgets._figures import draw_debugger

        return draw_debugger(self._data, self._sources)

    @traitlets.observe("_request")
    def _obey(self, change: Json) -> None:
        try:
            self._do(**self._request)
        except (KomorebiError, ValueError) as error:
            self._show(str(error))
        else:
            self._show()

    def _do(self, action: str, serial: float, **given: Any) -> None:
        debugger = self.debugger
        if action in _MOVES:
            self._frame = 0
            getattr(debugger, action)()
        elif action == "switch":
            self._frame = 0
            debugger.switch(**given)
        elif action == "break":
            self._toggle(**given)
        elif action == "frame":
            self._frame = min(given["index"], len(debugger.stack) - 1)
        elif action == "tile":
            self._tile = given["store"], given["index"]
        elif action == "watch":
            debugger.watch(given["name"])
            self._watched.append(given["name"])
        elif action == "clear":
            debugger.clear()
            self._watched.clear()

    def _toggle(self, file: str, line: int, cpus: list[str]) -> None:
        """Breakpoints stop the CPU that is followed, so that becomes one which runs the line."""
        debugger = self.debugger
        before = debugger.breakpoints
        if any((one.file, one.line) == (file, line) for one in before):
            return debugger.clear(file, line)
        cpus = sorted(cpus, key=lambda cpu: (cpu != debugger.cpu, cpu != "math"))
        cpu = next((one for one in cpus if debugger.has_code(file, line, one)), cpus[0])
        if cpu != debugger.cpu:
            self._frame = 0
            debugger.switch(cpu=cpu)
        debugger.break_at(file, line)

    def _show(self, problem: str = "") -> None:
        debugger, stack = self.debugger, self.debugger.stack
        frame = stack[self._frame]
        variables = frame.variables if self._frame else debugger.variables
        at_finding = debugger.reason == "finding" and debugger.finding
        with self.hold_sync():
            self._sources = dict(debugger.sources)
            self._data = {
                "title": inspection.title_of(debugger),
                "sentence": problem or self.sentence,
                "isProblem": bool(problem),
                "cycles": debugger.cycles,
                "optimised": debugger.optimised,
                "finding": described(at_finding) if at_finding else None,
                "breakpoints": [[one.file, one.line] for one in debugger.breakpoints],
                "watched": list(self._watched),
                "stack": [[one.function, one.file, one.line] for one in stack[:50]],
                "frame": self._frame,
                "variables": inspection.rows(variables),
                "locals": len(frame.variables),
                **inspection.seats(debugger),
                **inspection.tiles(debugger, self._tile),
            }

    def _describe(self) -> str:
        return f"DebugView: {self.sentence.rstrip('.')}"
