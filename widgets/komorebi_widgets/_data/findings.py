"""A trace's findings, as the views show them."""

from komorebi import Finding, Trace
from komorebi_widgets._view import Json


def warnings_of(trace: Trace) -> list[Finding]:
    """Races come first, because a view can open on one."""
    warnings = (one for one in trace.findings if one.severity == "warning")
    return sorted(warnings, key=lambda one: not one.accesses)


def errors_of(trace: Trace) -> list[Finding]:
    return [one for one in trace.findings if one.severity == "error"]


def cores_of(finding: Finding) -> set[int]:
    return {*finding.cores, *(core for access in finding.accesses for core in access.cores)}


def race_on(trace: Trace, core: int) -> Finding | None:
    """The first race that was first seen with an access of this core."""
    races = (one for one in trace.findings if any(each.core == core for each in one.accesses))
    return next(races, None)


def described(finding: Finding) -> Json:
    """As `Finding` in findings.js."""
    accesses = [
        {
            "who": each.cpu if each.core is None else f"{each.cpu}, core {each.core}",
            "core": each.core,
            "place": each.where and [each.where.file, each.where.line],
        }
        for each in finding.accesses
    ]
    return {
        "severity": finding.severity,
        "title": finding.title,
        "message": finding.message,
        "advice": finding.advice,
        "place": finding.where and [finding.where.file, finding.where.line],
        "related": [[str(each.where or ""), each.note] for each in finding.related],
    } | ({"accesses": accesses} if accesses else {})
