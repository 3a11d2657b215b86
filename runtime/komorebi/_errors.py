"""The errors that the runtime raises."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from komorebi._findings import Finding

_OF_THE_RUN = ("_make_trace", "_debug")  # these do not go to another process


class KomorebiError(RuntimeError):
    """The base of them all. `str(error)` is the whole report, findings included."""

    findings: list[Finding]
    """A `Finding` for each mistake that the card named."""
    # Building a trace reads debugging information, so it waits until somebody asks.
    _make_trace: Callable[[], object] | None = None
    _debug: Callable[[object, object, object, bool], Any] | None = None

    def __init__(self, message: str, findings: Iterable[Finding] = (), **details: object) -> None:
        self.findings = list(findings)
        super().__init__("\n\n".join([message, *map(str, self.findings)]))
        vars(self).update(details)

    @cached_property
    def trace(self) -> Any:
        """The `Trace` of what the run did up to this error. None if it came from no run."""
        return self._make_trace() if self._make_trace else None

    def debug(
        self, core: int | None = None, cpu: str | None = None, cluster: int | None = None
    ) -> Any:
        """A `Debugger` at the mistake, or else where the run had got to. See `Run.debug`."""
        if self._debug is None:
            raise KomorebiError(
                f"This {type(self).__name__} has no run behind it, so there is nothing to debug."
            )
        return self._debug(core, cpu, cluster, True)

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback, whose frames would all be ours."""
        return [f"{type(self).__name__}: {self}"]

    def __reduce__(self) -> tuple[Any, ...]:
        details = {name: value for name, value in vars(self).items() if name not in _OF_THE_RUN}
        return type(self), self.args, details


def explain(interrupt: KeyboardInterrupt, text: str) -> None:
    """IPython then shows `text` in place of our frames, and Python shows it after them."""
    interrupt.__notes__ = [text]
    vars(interrupt)["_render_traceback_"] = lambda: [f"KeyboardInterrupt: {text}"]


class CardBusy(KomorebiError):
    """Another process holds the attached card. `pid` is that process, if it is known."""

    pid: int | None = None


class CardLost(KomorebiError):
    """The process that drives an attached card has died, or was ended because it hung."""

    what = last = ""  # what became of it, and its last output


class ProgramError(KomorebiError):
    """The program is not valid, or does not compile."""


class BuildError(ProgramError):
    """An X280 thread does not compile or link."""


class CompilerFailed(BuildError):
    """The compiler was killed, or lacked something, so nothing is known about the source.

    It is private, and is caught as the error of a kernel or of a thread.
    """


class L1BudgetError(ProgramError):
    """The buffers do not fit in L1."""

    table: dict[str, int]
    """The bytes of everything that asked for room."""


class KernelSizeError(ProgramError):
    """The kernels' code does not fit in a fixed `kernel_bytes`."""

    sizes: dict[str, int]
    """The bytes of code for each CPU."""


class StartError(KomorebiError):
    """An attached card did not start. `result` is None, unless its dispatcher left a record."""

    result: dict[str, Any] | None = None


class GridTimeout(KomorebiError):
    """The kernels did not end when the run was stopped."""


class WaitTimeout(KomorebiError):
    """The host's `timeout` passed. The commands carry on, and can be waited for again."""

    pending: list[int]
    """The handles that had not completed."""


class CommandRejected(KomorebiError):
    """The dispatcher refused the command `handle`. The run carries on.

    `reason` is 9 and `reason_name` is `"queue"`: too many queued commands were waiting.
    """

    handle: int
    reason: int
    reason_name: str


class ThreadFailed(KomorebiError):
    """The X280 thread on `cluster` was late or stuck, or ended with a library error.

    `results` has each cluster's `ThreadResult`.
    """

    cluster: int
    results: dict[int, Any]


class KernelFailed(KomorebiError):
    """The run ended in an error on these `cores`. `result` is its record, as a dict."""

    result: dict[str, Any]
    cores: list[int]


class KernelFault(KernelFailed):
    """The virtual card caught a mistake in a kernel, and the run is over."""


class CommandTimeout(KernelFailed):
    """A command missed its deadline, or could never have met it: a deadlock, or a give-up.

    `handle`, `group`, `sequence` and the dispatcher's `slot` say which command.
    """

    handle: int
    slot: int
    sequence: int
    group: tuple[int, int]
    given_up: dict[int, dict[str, dict[str, str]]]
    """By core and CPU, the `code` and `where` of each wait that gave up."""
