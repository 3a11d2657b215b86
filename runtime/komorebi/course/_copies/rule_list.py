"""The card's own table of rules, as the book's page of rules lists it."""

from itertools import groupby

from komorebi._base.rules import Rule, table
from komorebi.course._checking.catalogue import Lesson, lessons

_FIRST_TOPICS = ("Circular buffers", "NoC", "Compute", "Arguments, memory and control")
_OUTCOMES = {
    "warning": "Warning",
    "error": "`KernelFault`",
    "fatal": "`KernelFault`",
    "timeout": "`CommandTimeout`",
    "load": "`ProgramError`",
}


def _order(rule: Rule) -> tuple[int, str, int, str]:
    known = rule.topic in _FIRST_TOPICS
    rank = _FIRST_TOPICS.index(rule.topic) if known else len(_FIRST_TOPICS)
    return rank, rule.topic, rule.lesson, rule.id


def _lesson(number: int, lesson: Lesson | None) -> str:
    if lesson is None:
        return f"lesson {number}"
    return f"[lesson {number}](../../lessons/{lesson.folder.name}/{lesson.notebook.name})"


def _plain(text: str) -> str:
    """Words that are not Markdown, made safe to stand in it."""
    return "".join(f"\\{letter}" if letter in "\\`*_<>[]{}|" else letter for letter in text)


def rules_as_markdown() -> str:
    lines, course = [], lessons()
    for topic, rules in groupby(sorted(table().values(), key=_order), lambda r: r.topic):
        lines += [f"## {topic}", ""]
        for rule in rules:
            outcome = _OUTCOMES[rule.severity]
            lines += [
                f"**`{rule.id}`** ({outcome}, {_lesson(rule.lesson, course.get(rule.lesson))})",
                f": {rule.what}",
                f": *On a real card:* {_plain(rule.on_card)}",
                f": *To fix it:* {_plain(rule.advice)}",
                "",
            ]
    return "\n".join(lines)
