"""Findings: the one type for every mistake that the card names."""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby

_WIDTH = 96


@dataclass(frozen=True)
class SourceLine:
    """A line of a kernel. `file` is relative to the kernel's folder."""

    file: str
    line: int
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def line_in(sources: Mapping[str, str], file: str, line: int) -> SourceLine:
    lines = sources[file].split("\n")
    return SourceLine(file, line, lines[line - 1] if 0 < line <= len(lines) else "")


@dataclass(frozen=True)
class Related:
    """Another line that takes part in a mistake, and its part."""

    note: str
    where: SourceLine | None


@dataclass(frozen=True)
class RaceAccess:
    """One side of a race. `core` is None for an X280 core, which `cpu` then names."""

    where: SourceLine | None
    cpu: str
    core: int | None
    time: int
    cores: tuple[int, ...]
    """Every core on which this line took part in the race."""


@dataclass(frozen=True)
class Finding:
    """One mistake, however many cores made it. `str(finding)` is its report.

    `rule` is the id of the rule that was broken, and `title` names it in words. `message` says what
    happened, `on_card` what a real card would do, and `advice` how to fix it. `lesson` is the
    number of the lesson that explains it. `cores` and `cpu` say who made it.
    """

    rule: str
    severity: str
    """`"error"` or `"warning"`."""
    title: str
    message: str
    on_card: str
    advice: str
    lesson: int
    where: SourceLine | None = None
    """The line at fault, with `file`, `line` and `text`, if there is one."""
    cores: tuple[int, ...] = ()
    cpu: str | None = None
    related: tuple[Related, ...] = ()
    """The other lines that take part, each with a `note` and a `where`."""
    callers: tuple[SourceLine, ...] = field(default=(), repr=False)
    """The calls that led to `where`, innermost first."""
    accesses: tuple[RaceAccess, ...] = field(default=(), repr=False)
    """For a race, its two accesses, the one at `where` first. Each has its `where`, and the `core`,
    `cpu` and `time` (in a trace's cycles) at which the race was first seen."""

    @property
    def file(self) -> str | None:
        """The file of `where`, or None."""
        return self.where.file if self.where else None

    @property
    def line(self) -> int | None:
        """The line number of `where`, or None."""
        return self.where.line if self.where else None

    def __str__(self) -> str:
        return report_of(self, _WIDTH)


def report_of(finding: Finding, width: int | None) -> str:
    """With no `width` a paragraph stays on one line, for a page that wraps text itself."""
    rows = [f"{finding.severity}: {finding.title} [{finding.rule}]"]
    rows += _quote(finding.where, finding.cpu, finding.cores)
    for caller, count in Counter(finding.callers).items():  # a recursion's lines show once
        rows.append(f"      called from {caller}" + (f" ({count} times)" if count > 1 else ""))
    rows += _paragraph(finding.message, width)
    others = {access.where: (access.cpu, access.cores) for access in finding.accesses[1:]}
    for related in finding.related:
        rows += ["", *_quote(related.where, *others.pop(related.where, (None, ())))]
        rows += _paragraph(related.note, width)
    rows.append("")
    rows += _paragraph(f"On a real card: {finding.on_card}", width)
    rows += _paragraph(f"To fix it: {finding.advice}", width)
    rows += _paragraph(f"Lesson {finding.lesson} explains this.", width)
    return "\n".join(rows)


def _quote(where: SourceLine | None, cpu: str | None, cores: Iterable[int]) -> list[str]:
    who = ", ".join(filter(None, [cpu, describe_cores(cores)]))
    if where is None:
        return [f"  ({who})"] if who else []
    shown = "".join(c if c.isprintable() else " " for c in where.text.strip())
    return [f"  --> {where}{who and f' ({who})'}", f"  {where.line:>5} | {shown[:200]}"]


def _paragraph(text: str, width: int | None) -> list[str]:
    """Wraps prose. An indented line is a row of a table or a quotation, and stays whole."""
    wrapper = textwrap.TextWrapper(width or sys.maxsize, "  ", "  ", break_on_hyphens=False)
    wrapper.break_long_words = False
    return [f"  {line}" if line[:1] == " " else wrapper.fill(line) for line in text.splitlines()]


def describe_cores(cores: Iterable[int]) -> str:
    """`core 3`, or `cores 0-5, 8`."""
    numbers = sorted(set(cores))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return listed and f"core{'s' * (len(numbers) > 1)} {listed}"


def identity_of(finding: Finding) -> object:
    """Equal for one mistake: the same rule at the same line, or at the same two in either order."""
    return finding.rule, frozenset(one.where for one in finding.accesses) or finding.where


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Joins what is one mistake, on any core or CPU."""
    mistakes: dict[object, Finding] = {}
    for finding in findings:
        key = identity_of(finding)
        first = mistakes.get(key, finding)
        if finding.severity == "error" != first.severity:  # what was let pass has now been fatal
            first = finding
        mistakes[key] = (_joined_races if finding.accesses else _joined)(first, finding)
    return list(mistakes.values())


def _joined(first: Finding, later: Finding) -> Finding:
    named = {entry.where for entry in first.related}
    related = (*first.related, *(one for one in later.related if one.where not in named))
    return replace(first, cores=_union(first.cores, later.cores), related=related)


def _joined_races(first: Finding, later: Finding) -> Finding:
    swapped = later.accesses[0].where != first.accesses[0].where
    pairs = zip(first.accesses, later.accesses[:: -1 if swapped else 1], strict=True)
    accesses = tuple(replace(kept, cores=_union(kept.cores, new.cores)) for kept, new in pairs)
    return replace(first, cores=accesses[0].cores, accesses=accesses)


def _union(some: Iterable[int], others: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted({*some, *others}))
