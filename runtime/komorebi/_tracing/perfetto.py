"""A trace in the JSON trace event format, which Perfetto opens."""

from collections.abc import Iterator
from typing import Any

from komorebi._base import chip
from komorebi._tracing import zones
from komorebi._tracing.activity import Lane, lanes_of, waits_for, x280_core, x280_lanes_of
from komorebi._tracing.recording import Recording

_INSTANTS = (
    *("reserve", "push", "wait", "pop", "barrier", "unpack", "math", "pack"),
    *("acquire", "commit", "dest_wait", "release", "report", "fault"),
)
_FIRST_ZONE_THREAD = len(chip.CPUS)

_Record = dict[str, Any]


def records(trace: Recording) -> Iterator[_Record]:
    """A process for each core, and a thread for each of its CPUs. Likewise for an X280 cluster."""
    yield _name("process_name", chip.DISPATCHER, 0, "dispatcher")
    for (core, cpu), lane in lanes_of(trace).items():
        yield _name("process_name", core, 0, f"core {core}")
        yield _name("thread_name", core, cpu, trace.cpus[cpu])
        yield from _stretches(trace, core, cpu, lane)
    for (cluster, index), lane in x280_lanes_of(trace).items():
        number = int(lane.events["core"][0])
        yield _name("process_name", number, 0, f"X280 cluster {cluster}")
        yield _name("thread_name", number, 0, f"X280 core {index}")
        yield from _stretches(trace, number, chip.DISPATCHER, lane)
    yield from _zones(trace)
    yield from _spans(trace)
    yield from _messages(trace)
    for event in trace.select(*_INSTANTS):
        details = {name: int(event[name]) for name in ("index", "count", "address", "link")}
        place = _place(event["core"], event["cpu"], event["time"])
        arguments = details | _line(trace, event["site"])
        yield {"ph": "i", "name": trace.kinds[event["kind"]], **place, "args": arguments}


def _stretches(trace: Recording, core: int, cpu: int, lane: Lane) -> Iterator[_Record]:
    trace = trace.on(core) if core < chip.CORES else trace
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


def _zones(trace: Recording) -> Iterator[_Record]:
    """On a thread of their own beside each CPU's, because a zone spans several stretches."""
    named = set()
    for zone in zones.of(trace, None):
        track = zone.core, _FIRST_ZONE_THREAD + trace.cpus.index(zone.cpu)
        if track not in named:
            named.add(track)
            yield _name("thread_name", *track, f"{zone.cpu}'s zones")
        yield {
            "ph": "X",
            "name": zone.name,
            "cat": "zone",
            **_place(*track, zone.start),
            "dur": _duration(zone.start, zone.end),
            "args": {"line": str(zone.where)} if zone.where else {},
        }


def _messages(trace: Recording) -> Iterator[_Record]:
    """What goes through the X280 ports. An ask is also a span, which lasts until its answer."""
    asks: dict[int, tuple[int, _Record]] = {}
    columns = ["kind", "core", "cpu", "peer", "time", "site", "link", "index", "count", "address"]
    rows = trace.select("ask", "answer", "tell", "receive", "deal")[columns].tolist()
    for code, core, cpu, peer, time, site, sequence, *words in rows:
        kind, place = trace.kinds[code], _place(core, cpu, time)
        details = {"first": words[0], "units": words[1]} if kind == "deal" else {"words": words}
        details |= {"peer": _peer(peer), "sequence": sequence, **_line(trace, site)}
        yield {"ph": "i", "name": kind, "cat": "port", **place, "args": details}
        if kind == "ask":
            identity = {"cat": "port", "id2": {"local": f"ask {sequence}"}}
            asks[core] = sequence, {"name": "ask to answer", **identity, **place, "args": {}}
        elif kind == "answer" and peer in asks and asks[peer][0] == sequence:
            _, span = asks.pop(peer)
            yield {**span, "ph": "b"}
            yield {**span, "ph": "e", "ts": place["ts"]}


def _peer(number: int) -> str:
    if number >= chip.FIRST_X280:
        return chip.x280_name(*x280_core(number))
    if number >= chip.FIRST_BANK:
        return f"DRAM bank {number - chip.FIRST_BANK}"
    return f"core {number}"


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
            details = {"peer": _peer(peer), "bytes": int(event["count"])}
            details |= _line(trace, event["site"])
        name = "command" if kind == "issue" else kind
        identity = {"name": name, "cat": category, "id2": {"local": key}}
        open_spans[key] = {"ph": "b", **identity, **place, "args": details}
        yield open_spans[key]


def _place(core: int, cpu: int, cycles: int) -> _Record:
    core, cpu = int(core), 0 if cpu == chip.DISPATCHER else int(cpu)
    if chip.FIRST_X280 <= core < chip.DISPATCHER:
        cluster, cpu = x280_core(core)
        core = chip.FIRST_X280 + cluster
    # Perfetto keeps process and thread 0 for the system's idle task.
    process = 16 * (core + 1)
    thread = process + 1 + cpu
    return {"pid": process, "tid": thread, "ts": int(cycles) / chip.CYCLES_PER_MICROSECOND}


def _name(what: str, core: int, cpu: int, name: str) -> _Record:
    return {"ph": "M", "name": what, **_place(core, cpu, 0), "args": {"name": name}}


def _line(trace: Recording, site: int) -> _Record:
    where = trace.sites[int(site)]
    return {"line": str(where)} if where else {}
