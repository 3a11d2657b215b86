"""What the checker knows at a point in a kernel, and the statements that it has made so far."""

import difflib
from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from lark import Token

from komorebi.cta._language import form as f
from komorebi.cta._language import integers
from komorebi.cta._language.parser import Node, place_of
from komorebi.cta._language.printer import type_text
from komorebi.cta._source import CompileError, Place

At = Node | Token


@dataclass(frozen=True)
class Binding:
    """`kind` is `let`, `var`, `view`, `tensor`, or words for something else that is fixed."""

    kind: str
    value: f.Expr


class Scope:
    def __init__(self, form: f.Form) -> None:
        self.form = form
        self.body = form.body
        self.place = Place(1, 1)  # of the statement that is being checked
        self.definitions: dict[f.Expr, integers.Linear] = {}
        self._variables: set[f.Expr] = set()
        self._names: ChainMap[str, Binding] = ChainMap()
        self._taken: set[str] = set()

    def error(self, at: At, message: str) -> CompileError:
        return self.form.source.error(place_of(at), message)

    def look_up(self, name: Token) -> Binding:
        if name not in self._names:
            raise self.error(name, f"`{name}` is not declared{suggestion(name, list(self._names))}")
        return self._names[name]

    def bind(self, name: str, at: At, kind: str, value: f.Expr) -> None:
        if name in self._names.maps[0]:
            raise self.error(at, f"`{name}` is already declared")
        self._names[str(name)] = Binding(kind, value)
        if kind == "var" and isinstance(value, f.Scalar):
            self._variables.add(value)

    @contextmanager
    def block(self) -> Iterator[f.Body]:
        outer = self.body, self._names, self.place
        self.body, self._names = [], self._names.new_child()
        yield self.body
        self.body, self._names, self.place = outer

    @contextmanager
    def step(self, at: At) -> Iterator[None]:
        """Marks what is made inside it as one step, if any of that touches memory."""
        self.place, first = place_of(at), len(self.body)
        yield
        if any(isinstance(made, f.Store | f.Fetch) for made in self.body[first:]):
            self.body.insert(first, f.Step(self.place))

    def fresh(self, wanted: str) -> str:
        name, count = str(wanted), 1
        while name in self._taken:
            name = f"{wanted}_{(count := count + 1)}"
        self._taken.add(name)
        return name

    def scalar(self, wanted: str, value: f.Expr, *, fixed: bool = True) -> f.Scalar:
        scalar = f.Scalar(value.type, (), self.fresh(wanted))
        self.body.append(f.Set(self.place, scalar, value, declares=True))
        if fixed and value.type == "i32" and self._variables.isdisjoint(f.parts_of(value)):
            self.definitions[scalar] = integers.linear(value, self.definitions)
        return scalar

    def frozen(self, wanted: str, value: f.Expr) -> f.Expr:
        """The value that it has now, whatever is assigned later."""
        simple = isinstance(value, f.Constant | f.Scalar) and value not in self._variables
        return value if simple else self.scalar(wanted, value)

    def tile(self, wanted: str, at: At, type: str, shape: f.Shape | None, filled: bool) -> f.Region:
        if shape is None:
            raise self.error(
                at,
                "`iota` has no shape of its own: use it in the assignment to a slice, or give "
                "this tile a type, as in `var at: tile<i32>[32] = iota(0)`",
            )
        tile = f.Memory(self.fresh(wanted), type, shape, is_tensor=False)
        if f.elements(shape) is None:
            raise self.error(
                at,
                f"this would make a {type_text(tile)}, but a tile's dimensions must be known at "
                "compile time. Use `start :+ n` with a constant n",
            )
        if f.bytes_of(tile) > f.SHARED_BYTES:
            raise self.error(
                at,
                f"a {type_text(tile)} takes {f.bytes_of(tile):,} bytes, but a CTA's shared memory "
                f"is 48 KB ({f.SHARED_BYTES:,} bytes)",
            )
        self.body.append(f.Declare(self.place, tile, filled))
        return f.whole(tile)

    def require(self, at: At, holds: f.Expr, rule: str, message: str, *values: f.Expr) -> None:
        self.body.append(f.Require(place_of(at), holds, rule, message, values))


def suggestion(name: str, known: list[str]) -> str:
    close = difflib.get_close_matches(name, known, 1)
    return f". Did you mean `{close[0]}`?" if close else ""
