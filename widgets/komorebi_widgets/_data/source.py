"""Finds the trace in whatever a view is given, and answers questions that several views ask."""

import numpy as np

from komorebi import KomorebiError, Launch, Run, Trace
from komorebi.analysis import is_plain, of_kind
from komorebi_widgets import _chip
from komorebi_widgets._data.findings import warnings_of

Source = Trace | Run | Launch | KomorebiError


def trace_of(source: object, view: str) -> Trace:
    if isinstance(source, KomorebiError):
        if source.trace is None:
            raise ValueError(
                f"this {type(source).__name__} did not come from a running program, "
                f"so {view} has no trace to show"
            )
        source = source.trace
    trace = source.trace() if isinstance(source, Run | Launch) else source
    if not isinstance(trace, Trace):
        raise TypeError(
            f"{view} shows a run, its trace or the error that it raised, "
            f"not {type(source).__name__}"
        )
    if not trace.modelled and view == "Timeline":
        raise ValueError(
            f"{view} needs the trace of a rehearsal, and this run on the attached card had none. "
            "The card stops for each event that it traces, so its own would mislead."
        )
    return trace


def origin_of(*traces: Trace) -> str:
    if not traces[0].modelled:
        has_calls = len(traces[0].select("reserve", "push", "wait", "pop"))
        return "attached card" if has_calls else "attached card; buffers need load(trace=N)"
    return "virtual card, in rehearsal" if any(trace.rehearsal for trace in traces) else ""


def working_cores(trace: Trace) -> list[int]:
    """The cores that took a command, ran a plain kernel, or failed."""
    cores = trace.events["core"]
    if not is_plain(trace):
        cores = cores[of_kind(trace, trace.events, "take", "fault")]
    return [int(core) for core in np.flatnonzero(np.bincount(cores)[: _chip.CORES])]


def first_core(trace: Trace) -> int:
    """The core to show if none is asked for: the one that failed, or was warned, or worked."""
    failed = [core for core in trace.select("fault")["core"].tolist() if core < _chip.CORES]
    warnings = warnings_of(trace)
    raced = [each.core for one in warnings for each in one.accesses if each.core is not None]
    warned = [core for one in warnings for core in one.cores]
    return next(iter(failed or raced or warned or working_cores(trace)), 0)


def start_of(trace: Trace) -> int:
    """The cycle that views count from: when the first command was issued."""
    return int(next(iter(trace.select("issue")["time"]), 0))
