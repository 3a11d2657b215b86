"""What the CPUs of a loaded card are doing, as text and as records."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from komorebi._backend import CpuState, Loaded
from komorebi._base import chip
from komorebi._findings import describe_cores

_WAITING_FOR = {
    "room": "room in a buffer",
    "data": "pages in a buffer",
    "reads": "its reads to land",
    "writes": "its writes to land",
    "flush": "its writes to leave",
    "atomics": "its increments to land",
    "semaphore": "a semaphore",
    "spin": "a word to change",
    "compute": "another compute CPU",
    "x280_tell": "a tell from its X280 core",
    "x280_answer": "an answer from its X280 core",
}


def whereabouts(loaded: Loaded) -> str:
    """A line for each place where a CPU is at work or waiting, to follow a message."""
    places: dict[str, list[int]] = defaultdict(list)
    for core in range(chip.CORES):
        for cpu in chip.CPUS:
            state = loaded.cpu_state(core, cpu)
            if state.state in ("running", "blocked") and state.wait != "command":
                doing = f"waits for {_WAITING_FOR[state.wait]}" if state.wait else "is running"
                if state.buffer is not None:
                    doing = doing.replace("a buffer", f"buffer {state.buffer}")
                places[f"{cpu} {doing}" + (f" at {state.line}" if state.line else "")].append(core)
    heading = f"\n{loaded.states_heading}" if places and loaded.states_heading else ""
    return heading + _listed(places)


def thread_whereabouts(loaded: Loaded) -> str:
    """Likewise for the cores of X280 threads."""
    return "".join(
        f"\n  X280 core {core} of cluster {cluster} {'waits' if waits else 'is running'}"
        + (f" at {line}" if line else "")
        for cluster, core, waits, line in loaded.thread_places()
    )


def give_ups(loaded: Loaded, cores: Iterable[int]) -> str:
    """Likewise, a line for each way in which a CPU gave up before the deadline."""
    places: dict[str, list[int]] = defaultdict(list)
    for core in cores:
        for cpu, record in give_ups_of(loaded, core).items():
            if record["code"] != "deadline":
                places[f"{cpu} gave up: {record['code']} at {record['where']}"].append(core)
    return _listed(places)


def _listed(places: dict[str, list[int]]) -> str:
    return "".join(f"\n  {place} ({describe_cores(cores)})" for place, cores in places.items())


def live_state(loaded: Loaded, core: int) -> dict[str, Any]:
    states = {cpu: loaded.cpu_state(core, cpu) for cpu in chip.CPUS}
    live = {
        cpu: {"where": state.wait, "buffer": state.buffer, "sequence": state.sequence}
        for cpu, state in states.items()
    }
    fill = loaded.buffer_fill(core)
    buffers = {index: {"full": full, "pages": pages} for index, (full, pages) in fill.items()}
    return {**_counters(loaded, core, states), "live": live, "buffers": buffers}


def final_state(loaded: Loaded, core: int) -> dict[str, Any]:
    states = {cpu: loaded.cpu_state(core, cpu) for cpu in chip.CPUS}
    return {**_counters(loaded, core, states), **{cpu: _give_up(states[cpu]) for cpu in states}}


def _counters(loaded: Loaded, core: int, states: dict[str, CpuState]) -> dict[str, Any]:
    taken = max(state.taken for state in states.values())
    return {
        "card": loaded.card,
        "core": core,
        "read": taken,
        "reset": loaded.reports(core),
        "given_up": sum(state.gave_up is not None for state in states.values()),
        "trace": taken,
    }


def _give_up(state: CpuState) -> dict[str, str | None]:
    code, where = state.gave_up or (None, None)
    return {"code": code, "where": where}


def give_ups_of(loaded: Loaded, core: int) -> dict[str, dict[str, str | None]]:
    states = {cpu: loaded.cpu_state(core, cpu) for cpu in chip.CPUS}
    return {cpu: _give_up(state) for cpu, state in states.items() if state.gave_up}
