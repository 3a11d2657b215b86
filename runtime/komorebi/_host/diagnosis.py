"""The error that a failed run raises."""

from dataclasses import replace
from typing import Any

from komorebi._backend import Loaded, Settings
from komorebi._base import chip
from komorebi._cpu_states import give_ups_of, thread_whereabouts, whereabouts
from komorebi._errors import CommandTimeout, GridTimeout, KernelFault, KomorebiError
from komorebi._findings import Finding, Related

# As warnings, these are about bytes that may have gone wrong in transit, and those may be a signal.
_MAY_LOSE_A_SIGNAL = ("source-still-sending", "sent-not-landed", "no-read-barrier")


def error_of(loaded: Loaded, settings: Settings, record: dict[str, Any]) -> KomorebiError:
    """The error for a run that has failed."""
    failure = loaded.failure
    assert failure is not None
    found = loaded.findings()
    errors = [finding for finding in found if finding.severity == "error"]
    findings = found if settings.strict else errors
    cores = sorted(set(failure.cores))
    details = {
        "result": record,
        "cores": cores,
        "_make_trace": loaded.trace,
        "_debug": loaded.debug,
    }
    remark = loaded.remark and f" {loaded.remark}"
    if not failure.timed_out:
        culprit = "kernel" if cores else "thread"
        only_warned = findings and not errors
        cause = 'a warning, because of checks="strict"' if only_warned else "a mistake"
        return KernelFault(f"The card stopped a {culprit} at {cause}.{remark}", findings, **details)
    findings = [_with_suspects(finding, found) for finding in findings]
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
    given_up = {core: give_ups_of(loaded, core) for core in cores}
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


def _with_suspects(finding: Finding, found: list[Finding]) -> Finding:
    """A deadlock names the lines of earlier warnings that may be its cause."""
    suspects = [
        Related(f"This may be the cause, and was warned of earlier: [{one.rule}].", one.where)
        for one in found
        if finding.rule == "deadlock" and one.severity != "error" and one.rule in _MAY_LOSE_A_SIGNAL
    ]
    return replace(finding, related=(*finding.related, *suspects))


def interruption(name: str, loaded: Loaded) -> str:
    """What to say after Ctrl-C in a wait."""
    # An attached card is not asked: its silence may be why the user gave up.
    places = whereabouts(loaded) + thread_whereabouts(loaded) if loaded.card == "virtual" else ""
    return (
        f"You stopped the wait for {name!r}.{places and ' Its CPUs were here:'}{places}\n"
        "If it should have ended by now, check what ends the loop that it is in. Mend the kernel, "
        "run its cell, and run this cell again: a new load ends the old run."
    )
