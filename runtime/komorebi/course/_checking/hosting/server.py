"""The checker's end of the talk with a host answer. `stand_in.py` is the other."""

import builtins
import inspect
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

import komorebi as km
from komorebi._errors import CompilerFailed
from komorebi.course._checking import python_child as child
from komorebi.course._checking.hosting import stand_in
from komorebi.course._checking.hosting.card import (
    Function,
    HostedCard,
    ValuesNeeded,
    is_error_class,
)
from komorebi.course._checking.python_answer import call_answer
from komorebi.course._errors import AnswerFailed

MOST_REQUESTS = 200_000
_PLAIN = (type(None), int, float, str, list, tuple, dict, range, np.ndarray, np.generic)
_WRONG_CALLS = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    FileNotFoundError,
)


class Server:
    """`error` is the last thing that the card raised, which the answer may have caught."""

    def __init__(self, card: HostedCard, arguments: Sequence[object], is_scored: bool) -> None:
        self.error: km.KomorebiError | None = None
        self._card = card
        self._arguments = list(arguments)
        self._is_scored = is_scored
        self._objects: list[object] = [km]
        self._numbers = {id(km): 0}
        self._functions: dict[int, Function] = {}
        self._requests = 0
        self._fatal: Exception | None = None

    def call(self, answer: Path, function: str) -> None:
        source = Path(stand_in.__file__).read_text("utf-8")
        try:
            call_answer(answer, function, [()], source, self._serve)
        except AnswerFailed as failure:
            place, _, last = str(failure).rpartition("\n")
            if isinstance(self._fatal, AnswerFailed | km.KomorebiError) and "Error: " in last:
                self._fatal.add_note(place)
            elif self.error and _headline(self.error) in last:
                self.error.add_note(place)
                self._fatal = self._fatal or self.error
            if self._fatal is None:
                raise AnswerFailed(str(failure).replace(str(answer.parent), "cells")) from None
        if self._fatal:
            raise self._fatal

    def _serve(self, line: bytes) -> bytes:
        return json.dumps(child.encode(self._reply_to(line), self._tag_of)).encode()

    def _reply_to(self, line: bytes) -> list[object]:
        """It raises nothing, since in a browser the answer itself could catch that."""
        self._requests += 1
        try:
            if self._fatal:
                raise self._fatal
            if self._requests > MOST_REQUESTS:
                raise AnswerFailed(f"The answer is over the limit of {MOST_REQUESTS:,} calls.")
            return ["value", self._carry_out(child.decode(json.loads(line), self._tagged))]
        except ValuesNeeded as need:
            return ["need", need.function.number, need.function.wanted]
        except (CompilerFailed, km.WaitTimeout) as failure:
            self._fatal = failure
        except km.KomorebiError as error:
            if not self._is_scored:
                # The rest may quote a hidden file, and reaches the learner in the verdict.
                self.error = error
                return ["raise", type(error), _headline(error)]
            self._fatal = error
        except _WRONG_CALLS as error:
            return ["raise", type(error), str(error.args[0] if len(error.args) == 1 else error)]
        except RecursionError:
            self._fatal = AnswerFailed("The answer passed a value that is nested too deeply.")
        except Exception as failure:
            self._fatal = failure
        return ["raise", RuntimeError, "the check has ended"]

    def _carry_out(self, request: object) -> object:
        match request:
            case ["arguments"]:
                return self._arguments
            case ["result", result]:
                self._card.record.result = result
                return None
            case ["get", owner, str(name)]:
                member = self._card.get(owner, name)
                is_method = callable(member) and not is_error_class(member)
                return _Method(self._numbers[id(owner)], name) if is_method else member
            case ["show", owner]:
                return self._card.show(owner)
            case ["call", owner, str(name), tuple(args), dict(named)]:
                return self._card.call(owner, name, args, named)
            case ["values", int(number), list(values)]:
                function = self._functions[number]
                function.values = dict(zip(function.wanted, values, strict=True))
                return None
        raise AnswerFailed("The answer sent the checker something that is not a call.")

    def _tag_of(self, value: object) -> object:
        if isinstance(value, _Method):
            return ["method", value.owner, value.name]
        if inspect.isclass(value):
            return ["error", *_public_ancestry(value)]
        if isinstance(value, _PLAIN):
            return None
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._objects)
            self._objects.append(value)
        return ["object", self._numbers[id(value)]]

    def _tagged(self, tag: Any) -> object:
        match tag:
            case ["object", int(number)]:
                return self._objects[number]
            case ["text", str(text)]:
                return text
            case ["function", int(number)]:
                return self._functions.setdefault(number, Function(number))
        raise ValueError("not plain data")


class _Method:
    def __init__(self, owner: int, name: str) -> None:
        self.owner, self.name = owner, name


def _headline(error: km.KomorebiError) -> str:
    return str(error).partition("\n")[0]


def _public_ancestry(kind: type) -> list[str]:
    """The names that an answer could catch it by, down to the first that is built in."""
    ours = [one.__name__ for one in kind.__mro__ if vars(km).get(one.__name__) is one]
    built_in = (one.__name__ for one in kind.__mro__ if vars(builtins).get(one.__name__) is one)
    return [*ours, next(built_in)]
