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
    stops_silicon: bool
    """A warning whose kernel would hang silicon, or not build for it."""


@functools.cache
def _with_variants() -> dict[str, Rule]:
    """`id/name` is the rule `id` where another lesson, or other advice, fits better."""
    rules = [Rule(*row) for row in _card.rules()]
    return {rule.id: rule._replace(id=rule.id.partition("/")[0]) for rule in rules}


def table() -> dict[str, Rule]:
    return {key: rule for key, rule in _with_variants().items() if key == rule.id}


def is_unmodelled(rule_id: str) -> bool:
    """Whether this variant names what silicon may do, and the virtual card cannot."""
    return rule_id.endswith("/unmodelled")


def finding(rule_id: str, message: str, severity: str = "error", **place: Any) -> Finding:
    rule = _with_variants()[rule_id]
    return Finding(
        rule.id, severity, rule.title, message, rule.on_card, rule.advice, rule.lesson, **place
    )
