"""Plain kernels that have run once."""

from dataclasses import dataclass, field

from komorebi._backend import Loaded
from komorebi._base import arguments
from komorebi._debugging.debugger import Debugger
from komorebi._findings import Finding
from komorebi._tracing.history import History
from komorebi._tracing.profile import Profile
from komorebi._tracing.trace import Trace


@dataclass(frozen=True)
class Launch:
    """What `Session.launch` returns: the kernels' card time in `microseconds`, and their
    `findings`.
    """

    microseconds: float
    findings: list[Finding]
    _loaded: Loaded = field(repr=False)

    def first_non_finite(self) -> History | None:
        """The `History` of the first infinity or NaN that finite numbers produced, if any did."""
        return self._loaded.past().first_non_finite()

    def trace(self) -> Trace:
        """What the kernels did, as a `Trace`."""
        return self._loaded.trace()

    def profile(self, core: int | None = None) -> Profile:
        """The cycles of each line, as a `Profile`: of all its cores, or one."""
        return self._loaded.profile(arguments.core_or_none(core))

    def debug(self, core: int | None = None, cpu: str | None = None) -> Debugger:
        """A `Debugger` on a replay of the launch, as from `Run.debug`."""
        return self._loaded.debug(core, cpu, None)
