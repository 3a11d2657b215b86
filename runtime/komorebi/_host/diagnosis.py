"""What a run's cores are doing, as errors and as records."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from komorebi._backend import CpuState, Loaded, Settings
from komorebi._base import chip
from komorebi._errors import CommandTimeout, GridTimeout, KernelFault, KomorebiError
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


def error_of(loaded: Loaded, settings: Settings, record: dict[str, Any]) -> KomorebiError:
    """The error for a run that has failed."""
    failure = loaded.failure
    assert failure is not None
    findings = [finding for finding in loaded.findings() if finding.severity == "error"]
    cores = sorted(set(failure.cores))
    details = {"result": record, "cores": cores, "_make_trace": loaded.trace}
    remark = loaded.remark and f" {loaded.remark}"
    if not failure.timed_out:
        culprit = "kernel" if cores else "thread"
        return KernelFault(
            f"The card stopped a {culprit} at a mistake.{remark}", findings, **details
        )
    command = failure.command
    if command is None and not settings.plain:
        return GridTimeout(
            f"The kernels did not return when the run was stopped.{remark}", findings, **details
        )

    subject = f"Command {command.handle}" if command else "The launch"
    cluster, handle = divmod(command.handle if command else 0, chip.THREAD_HANDLES)
    if cluster:
        subject = f"Command {handle} of the thread on cluster {cluster}"
    message = f"{subject} can never complete."
    too_slow = any(finding.rule in ("endless-loop", "queued-too-long") for finding in findings)
    if (too_slow or loaded.missed_deadline) and settings.deadline:
        message = f"{subject} did not complete within its deadline of {settings.deadline:g} s."
    given_up = {core: _give_ups(loaded, core) for core in cores}
    return CommandTimeout(
        message + remark,
        findings,
        handle=handle,
        slot=command.slot if command else 0,
        sequence=command.sequence if command else 0,
        group=(command.first, command.count)
        if command
        else (min(settings.cores), len(settings.cores)),
        given_up={core: records for core, records in given_up.items() if records},
        **details,
    )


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
    heading = "\nRead from the attached card:" if places and loaded.card != "virtual" else ""
    return heading + _listed(places)


def give_ups(loaded: Loaded, cores: Iterable[int]) -> str:
    """Likewise, a line for each way in which a CPU gave up before the deadline."""
    places: dict[str, list[int]] = defaultdict(list)
    for core in cores:
        for cpu, record in _give_ups(loaded, core).items():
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


def _give_ups(loaded: Loaded, core: int) -> dict[str, dict[str, str | None]]:
    states = {cpu: loaded.cpu_state(core, cpu) for cpu in chip.CPUS}
    return {cpu: _give_up(state) for cpu, state in states.items() if state.gave_up}
