"""Where the findings go that are not raised."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from komorebi._findings import Finding

_collected: ContextVar[list[Finding] | None] = ContextVar("collected", default=None)


def to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def show(finding: Finding, log: Callable[[str], object]) -> None:
    collected = _collected.get()
    if collected is not None:
        collected.append(finding)
    if collected is None or log is not to_stderr:
        log(str(finding))


@contextmanager
def collecting(findings: list[Finding]) -> Iterator[None]:
    """In this block they are added to `findings` in place of going to stderr."""
    token = _collected.set(findings)
    try:
        yield
    finally:
        _collected.reset(token)
