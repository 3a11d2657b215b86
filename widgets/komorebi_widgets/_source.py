"""Finds the trace in whatever a view is given, and answers questions that several views ask."""

import operator
from typing import Any, Protocol

import numpy as np

from komorebi import _chip
from komorebi._activity import of_kind
from komorebi._errors import KomorebiError
from komorebi._trace import Trace


class Traceable(Protocol):
    def trace(self) -> Trace: ...


Source = Trace | Traceable | KomorebiError


def trace_of(source: object, view: str) -> Trace:
    if isinstance(source, KomorebiError):
        if source.trace is None:
            raise ValueError(
                f"this {type(source).__name__} did not come from a running program, "
                f"so {view} has no trace to show"
            )
        return source.trace
    # A numpy array has a `trace` method too.
    is_run = hasattr(source, "submit") and hasattr(source, "trace")
    trace = source.trace() if is_run else source  # type: ignore[attr-defined]
    if not isinstance(trace, Trace):
        raise TypeError(
            f"{view} shows a run, its trace or the error that it raised, "
            f"not {type(source).__name__}"
        )
    return trace


def whole_number(value: Any, name: str) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None


def checked_core(value: object) -> int:
    core = whole_number(value, "core")
    if not 0 <= core < _chip.CORES:
        raise ValueError(f"the card has cores 0 to {_chip.CORES - 1}, and no core {core}")
    return core


def working_cores(trace: Trace) -> list[int]:
    """The cores that took a command, or failed."""
    cores = trace.events["core"][of_kind(trace, trace.events, "take", "fault")]
    return [core for core in np.unique(cores).tolist() if core < _chip.CORES]


def first_core(trace: Trace) -> int:
    """The core to show if none is asked for: the one that failed, or the first that worked."""
    failed = [c for finding in trace.findings if finding.severity == "error" for c in finding.cores]
    return next(iter(failed or working_cores(trace)), 0)


def named(cpu: str) -> str:
    return f"the {cpu}" if cpu in ("reader", "writer") else cpu


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
