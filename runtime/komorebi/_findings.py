"""Findings: the one type for every mistake that the card names."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

_WIDTH = 96
_PROSE = re.compile(r"  (?! |--> |\d+ \| )")
_OPENINGS = ("To fix it: ", "Lesson ")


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

    @property
    def file(self) -> str | None:
        """The file of `where`, or None."""
        return self.where.file if self.where else None

    @property
    def line(self) -> int | None:
        """The line number of `where`, or None."""
        return self.where.line if self.where else None

    def __str__(self) -> str:
        rows = [f"{self.severity}: {self.title} [{self.rule}]"]
        who = ", ".join(filter(None, [self.cpu, describe_cores(self.cores)]))
        if self.where:
            rows += _quote(self.where, f" ({who})" if who else "")
        elif who:
            rows.append(f"  ({who})")
        for caller, count in Counter(self.callers).items():  # a recursion's lines show once
            rows.append(f"      called from {caller}" + (f" ({count} times)" if count > 1 else ""))
        rows += _paragraph(self.message)
        for related in self.related:
            rows += ["", *(_quote(related.where) if related.where else [])]
            rows += _paragraph(related.note)
        rows.append("")
        rows += _paragraph(f"On a real card: {self.on_card}")
        rows += _paragraph(f"To fix it: {self.advice}")
        rows += _paragraph(f"Lesson {self.lesson} explains this.")
        return "\n".join(rows)


def _quote(where: SourceLine, suffix: str = "") -> list[str]:
    shown = "".join(c if c.isprintable() else " " for c in where.text.strip())
    return [f"  --> {where}{suffix}", f"  {where.line:>5} | {shown[:200]}"]


def _paragraph(text: str) -> list[str]:
    """Wraps prose. An indented line is a row of a table or a quotation, and stays whole."""
    wrapper = textwrap.TextWrapper(_WIDTH, "  ", "  ", break_on_hyphens=False)
    wrapper.break_long_words = False
    return [f"  {line}" if line[:1] == " " else wrapper.fill(line) for line in text.splitlines()]


def unwrapped(report: str) -> str:
    """With each paragraph of a finding on one line again, for a page that wraps text itself."""
    lines = report.split("\n")
    pieces = lines[:1]
    for above, line in pairwise(lines):
        was_wrapped = (
            _PROSE.match(above)
            and _PROSE.match(line)
            and len(f"{above} {line[2:].partition(' ')[0]}") > _WIDTH
            and not line.startswith(_OPENINGS, 2)
        )
        pieces.append(line[1:] if was_wrapped else f"\n{line}")
    return "".join(pieces)


def describe_cores(cores: Iterable[int]) -> str:
    """`core 3`, or `cores 0-5, 8`."""
    numbers = sorted(set(cores))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return listed and f"core{'s' * (len(numbers) > 1)} {listed}"


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Joins what is one mistake: the same rule at the same line, on any core or CPU."""
    by_place: dict[tuple[str, SourceLine | None], Finding] = {}
    for finding in findings:
        key = finding.rule, finding.where
        first = by_place.get(key, finding)
        if finding.severity == "error" != first.severity:  # what was let pass has now been fatal
            first = finding
        named = {entry.where for entry in first.related}
        related = (*first.related, *(one for one in finding.related if one.where not in named))
        cores = tuple(sorted({*first.cores, *finding.cores}))
        by_place[key] = replace(first, cores=cores, related=related)
    return list(by_place.values())
