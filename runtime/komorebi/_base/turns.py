"""Python threads take turns on a session: each call runs whole before another starts."""

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

from komorebi._errors import explain


class Turns:
    """Shared by a session, its tensors and its runs."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.closing = False
        """Another thread needs the turn to close the card, so a wait must end now."""

    @contextmanager
    def for_closing(self, patience: float) -> Iterator[None]:
        """The turn, even if its holder waits with no timeout."""
        if not self.lock.acquire(timeout=min(patience, threading.TIMEOUT_MAX)):
            self.closing = True
            try:
                self.lock.acquire()
            finally:
                self.closing = False
        try:
            yield
        finally:
            self.lock.release()


_Method = TypeVar("_Method", bound=Callable[..., Any])


def in_turn(method: _Method) -> _Method:
    """For a class that keeps its session's `_turns`."""

    @functools.wraps(method)
    def call(self: Any, *arguments: object, **keywords: object) -> object:
        with self._turns.lock:
            try:
                return method(self, *arguments, **keywords)
            except KeyboardInterrupt as interrupt:
                if not hasattr(interrupt, "__notes__"):
                    explain(interrupt, f"You stopped `{method.__name__}`. It can be called again.")
                raise

    return cast(_Method, call)
