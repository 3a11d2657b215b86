"""The table of rules, which lives beside their checks in runtime/card/rules."""

import functools
from typing import Any, NamedTuple

from komorebi import _card
from komorebi._findings import Finding


class Rule(NamedTuple):
    id: str
    topic: str
    severity: str
    lesson: int
    title: str
    what: str
    on_card: str
    advice: str


@functools.cache
def table() -> dict[str, Rule]:
    return {row[0]: Rule(*row) for row in _card.rules()}


def finding(rule_id: str, message: str, severity: str = "error", **place: Any) -> Finding:
    rule = table()[rule_id]
    return Finding(
        rule.id, severity, rule.title, message, rule.on_card, rule.advice, rule.lesson, **place
    )
