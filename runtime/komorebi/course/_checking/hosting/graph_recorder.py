"""What stands in for a Graph in an answer's process: it only notes the calls made on it.

It runs in that process, so it imports nothing of ours. `graph_answer` repeats the calls.
"""

import sys
from collections.abc import Callable, Iterable, Mapping, Set
from typing import Any


class StandIn:
    """The graph, or what a call returned. Stand-ins are numbered as they are made."""

    def __init__(self, calls: list[Any], made: "list[StandIn]") -> None:
        self._calls, self._made, self._number = calls, made, len(made)
        made.append(self)

    @property
    def again(self) -> Any:
        return self._note("again", (), {})

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return lambda *args, **named: self._note(name, args, named)

    def _note(self, name: str, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
        line = sys._getframe(2).f_lineno  # noqa: SLF001
        self._calls.append([line, self._number, name, _plain(args), _plain(list(named.items()))])
        if name in ("registers", "regs"):
            count = [*args, *named.values()][0]
        elif name == "bindings" and len(args) != 1:
            count = len(args)
        else:
            return StandIn(self._calls, self._made)
        return tuple(StandIn(self._calls, self._made) for _ in range(count))


def _plain(value: object) -> object:
    if isinstance(value, StandIn):
        return {"made": value._number}  # noqa: SLF001
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping | Set):
        return [_plain(item) for item in value]
    return value


def wrap(function: Callable[[StandIn], object]) -> Callable[[], list[Any]]:
    def record() -> list[Any]:
        calls: list[Any] = []
        function(StandIn(calls, []))
        return calls

    return record
