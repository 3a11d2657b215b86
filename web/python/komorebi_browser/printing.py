"""A limit on what one cell prints. Each write is a message to the tab, which a loop can flood."""

import functools
from collections.abc import Callable, Iterable
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

_MOST_WRITES = 10_000
_MOST_CHARACTERS = 500_000
_NOTE = "\n[The cell goes on, but a browser shows no more of what it prints.]\n"


class _Allowance:
    def __init__(self) -> None:
        self.renew()

    def renew(self, _cell: object = None) -> None:
        self._writes, self._characters = _MOST_WRITES, _MOST_CHARACTERS

    def write(self, publish: Callable[[str], object], text: str) -> int:
        if text and self._writes:  # an empty write would be drawn as an empty box
            is_last = self._writes == 1 or len(text) > self._characters
            publish(text[: self._characters] + _NOTE * is_last)
            self._writes = 0 if is_last else self._writes - 1
            self._characters -= len(text)
        return len(text)


def limit(shell: InteractiveShell, streams: Iterable[Any]) -> None:
    allowance = _Allowance()
    for stream in streams:
        stream.write = functools.partial(allowance.write, stream.write)
    # Unlike `pre_run_cell`, these come before and after the code that a slider runs too.
    shell.events.register("pre_execute", allowance.renew)
    shell.events.register("post_execute", allowance.renew)
