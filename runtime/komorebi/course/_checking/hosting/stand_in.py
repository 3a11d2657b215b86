"""What stands in for `komorebi` in an answer's process: it only passes calls on.

It runs in that process, so it imports nothing of ours. `server.py` is the other end.
"""

import __future__

import builtins
import contextlib
import functools
import types
from collections.abc import Callable
from pathlib import PurePath, PurePosixPath
from typing import Any

import numpy as np

# Set once this file has run, to what has `ask`, `encode` and `decode`.
PROCESS: Any = None

_functions: list[Callable[[Any], object]] = []


class StandIn:
    """An object that the checker holds, and knows by its number."""

    def __init__(self, number: int) -> None:
        vars(self)["_number"] = number

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _request("get", self, name)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"an answer cannot set `{name}`: pass it when the object is made")

    def __repr__(self) -> str:
        return str(_request("show", self))

    def __enter__(self) -> Any:
        return _request("call", self, "__enter__", (), {})

    def __exit__(self, kind: object, *_: object) -> None:
        if kind is None:
            self.close()


_stand_in = functools.cache(StandIn)


@functools.cache
def _error_class(name: str, *bases: str) -> type[Exception]:
    """From its name and those of its ancestors, the last of which is built in."""
    if not bases:
        return vars(builtins)[name]  # type: ignore[no-any-return]
    return type(name, (_error_class(*bases),), {"__module__": "km"})


def _tag_of(value: object) -> object:
    if isinstance(value, StandIn):
        return ["object", vars(value)["_number"]]
    if isinstance(value, PurePath):
        return ["text", str(value)]
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        return ["text", np.dtype(value).name]
    if callable(value):
        if value not in _functions:
            _functions.append(value)
        return ["function", _functions.index(value)]
    return None


def _tagged(tag: Any) -> object:
    match tag:
        case ["method", int(number), str(name)]:
            return lambda *args, **named: _request("call", _stand_in(number), name, args, named)
        case ["error", *names]:
            return _error_class(*names)
    return _stand_in(tag[1])


def _request(*request: object) -> Any:
    while True:
        reply = PROCESS.ask(PROCESS.encode(list(request), _tag_of))
        match PROCESS.decode(reply, _tagged):
            case ["value", value]:
                return value
            case ["raise", kind, message]:
                raise kind(message)
            # The checker cannot call a function of ours, so it asks for the values that it needs.
            case ["need", number, cores]:
                _request("values", number, [_functions[number](core) for core in cores])


def _import(name: str, *args: Any, **named: Any) -> Any:
    root, *inside = name.split(".")
    if root != "komorebi":
        return builtins.__import__(name, *args, **named)
    wanted = args[2] if len(args) > 2 else named.get("fromlist")
    if not wanted:
        return _stand_in(0)
    if inside == ["course"]:
        return types.SimpleNamespace(__name__=name, cells=PurePosixPath("cells"))
    with contextlib.suppress(AttributeError):
        module = functools.reduce(getattr, inside, _stand_in(0))
        return types.SimpleNamespace(**{each: getattr(module, each) for each in wanted})
    raise ImportError(f"an answer cannot import {', '.join(wanted)} from {name}")


GIVEN = {"__builtins__": vars(builtins) | {"__import__": _import}}
# An annotation such as `km.Tensor` names a class that is not here, so none is evaluated.
FLAGS = __future__.annotations.compiler_flag


def wrap(function: Callable[..., object]) -> Callable[[], None]:
    def call() -> None:
        _request("result", function(*_request("arguments")))

    return call
