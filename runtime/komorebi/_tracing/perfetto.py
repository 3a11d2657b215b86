"""A trace in the JSON trace event format, which Perfetto opens."""

from collections.abc import Iterator
from typing import Any

from komorebi._base import chip
from komorebi._tracing.activity import Lane, lanes_of, waits_for
from komorebi._tracing.recording import Recording

_INSTANTS = (
    *("reserve", "push", "wait", "pop", "barrier", "unpack", "math", "pack"),
    *("acquire", "commit", "dest_wait", "release", "report", "fault"),
)

_Record = dict[str, Any]


def records(trace: Recording) -> Iterator[_Record]:
    """A process for each core, and a thread for each of its CPUs."""
    yield _name("process_name", chip.DISPATCHER, 0, "dispatcher")
    for (core, cpu), lane in lanes_of(trace).items():
        yield _name("process_name", core, 0, f"core {core}")
        yield _name("thread_name", core, cpu, trace.cpus[cpu])
        yield from _stretches(trace, core, cpu, lane)
    yield from _spans(trace)
    for event in trace.select(*_INSTANTS):
        details = {name: int(event[name]) for name in ("index", "count", "address", "link")}
        place = _place(event["core"], event["cpu"], event["time"])
        arguments = details | _line(trace, event["site"])
        yield {"ph": "i", "name": trace.kinds[event["kind"]], **place, "args": arguments}


def _stretches(trace: Recording, core: int, cpu: int, lane: Lane) -> Iterator[_Record]:
    for event, state, end in zip(lane.events, lane.states, lane.times[1:].tolist(), strict=True):
        start = int(event["time"])
        if state != Lane.IDLE and end > start:
            name = "working"
            if state == Lane.WAITING:
                name = f"waits for {waits_for(trace, cpu, event['peer'], event['index'])}"
            yield {
                "ph": "X",
                "name": name,
                **_place(core, cpu, start),
                "dur": _duration(start, end),
                "args": _line(trace, event["site"]),
            }


def _duration(start: int, end: int) -> float:
    """Perfetto rounds starts and lengths to nanoseconds, and drops a slice that then overlaps."""
    first, last = (round(1000 * cycles / chip.CYCLES_PER_MICROSECOND) for cycles in (start, end))
    return (last - first) / 1000


def _spans(trace: Recording) -> Iterator[_Record]:
    """Commands and transfers. They overlap, so they are asynchronous slices."""
    open_spans: dict[str, _Record] = {}
    for event in trace.select("issue", "complete", "read", "write", "atomic", "landed"):
        kind, link, peer = trace.kinds[event["kind"]], int(event["link"]), int(event["peer"])
        category = "command" if kind in ("issue", "complete") else "noc"
        key = f"{category} {link} {peer}"  # a multicast has one number and many peers
        place = _place(event["core"], event["cpu"], event["time"])
        if kind in ("complete", "landed"):
            if start := open_spans.pop(key, None):
                yield {**start, "ph": "e", "ts": place["ts"], "args": {}}
            continue
        details: _Record = {"handle": link, "first": int(event["index"])}
        details["cores"] = int(event["count"])
        if category == "noc":
            far = (
                f"DRAM bank {peer - chip.FIRST_BANK}" if peer >= chip.FIRST_BANK else f"core {peer}"
            )
            details = {"peer": far, "bytes": int(event["count"]), **_line(trace, event["site"])}
        name = "command" if kind == "issue" else kind
        identity = {"name": name, "cat": category, "id2": {"local": key}}
        open_spans[key] = {"ph": "b", **identity, **place, "args": details}
        yield open_spans[key]


def _place(core: int, cpu: int, cycles: int) -> _Record:
    # Perfetto keeps process and thread 0 for the system's idle task.
    process = 8 * (int(core) + 1)
    thread = process + 1 + min(int(cpu), len(chip.CPUS))
    return {"pid": process, "tid": thread, "ts": int(cycles) / chip.CYCLES_PER_MICROSECOND}


def _name(what: str, core: int, cpu: int, name: str) -> _Record:
    return {"ph": "M", "name": what, **_place(core, cpu, 0), "args": {"name": name}}


def _line(trace: Recording, site: int) -> _Record:
    where = trace.sites[int(site)]
    return {"line": str(where)} if where else {}
