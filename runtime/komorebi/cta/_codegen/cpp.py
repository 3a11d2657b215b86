"""What the two code generators share: the typed form as C++."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager

import numpy as np

from komorebi.cta._codegen.tiles import Tiles
from komorebi.cta._language import form as f

Index = Sequence[str]
_WIDE = {"f16": "f32", "bf16": "f32", "i8": "i32"}
_FUNCTIONS = {"/": "divide", "%": "modulo"}


class Generator(ABC):
    def __init__(self, form: f.Form, tiles: Tiles) -> None:
        self.form = form
        self.tiles = tiles
        self.lines: list[str] = []
        self.origins: list[int] = []  # for each line, the kernel's; 0 if it has none
        self._depth = self._origin = self._made = 0
        # What the current statement has in a C++ variable: regions, and results by their `id`.
        self.held: dict[f.Region | int, str] = {}

    @abstractmethod
    def declare(self, statement: f.Declare) -> None: ...
    @abstractmethod
    def step(self, statement: f.Step) -> None: ...
    @abstractmethod
    def fetch(self, statement: f.Fetch) -> None: ...
    @abstractmethod
    def store(self, statement: f.Store) -> None: ...
    @abstractmethod
    def failure(self, statement: f.Require) -> str: ...
    @abstractmethod
    def each(self, shape: f.Shape) -> AbstractContextManager[Index]:
        """Loops over a shape's elements."""

    @abstractmethod
    def temporary(self, type: str, shape: f.Shape) -> str | None:
        """Declares an array for this statement, if there is room for one."""

    @property
    def text(self) -> str:
        return "\n".join([*self.lines, ""])

    def emit(self, *lines: str) -> None:
        self.lines += [line and "    " * self._depth + line for line in lines]
        self.origins += [self._origin] * len(lines)

    @contextmanager
    def block(self, heading: str = "") -> Iterator[None]:
        self.emit(f"{heading} {{".lstrip())
        self._depth += 1
        yield
        self._depth -= 1
        self.emit("}")

    def fresh(self, stem: str) -> str:
        self._made += 1
        return f"{stem}_{self._made}"

    def statements(self, body: f.Body) -> None:
        outer = self._origin
        for statement in body:
            if statement.place.line != self._origin:
                self._origin = statement.place.line
                # Without its comment a line is only tokens, which cannot end ours.
                code = self.form.source.line(self._origin).text.partition("//")[0]
                self.emit(f"// line {self._origin}: {' '.join(code.split())[:200]}")
            self.held = {}
            self.statement(statement)
        self._origin = outer

    def statement(self, statement: f.Statement) -> None:
        match statement:
            case f.Step():
                self.step(statement)
            case f.Declare():
                self.declare(statement)
            case f.Fetch():
                self.fetch(statement)
            case f.Store():
                self.store(statement)
            case f.Set(_, target, value, declares):
                self.emit(f"{f'{target.type} ' * declares}{name_of(target)} = {self.code(value)};")
            case f.Require(_, holds):
                self.emit(f"if (!{self.code(holds)}) {self.failure(statement)};")
            case f.Jump(_, keyword):
                self.emit(f"{keyword};")
            case f.If(_, condition, body, otherwise):
                self.branch(f"if ({self.code(condition)})", body)
                if otherwise:
                    self.branch("else", otherwise)
            case f.Loop():
                self.loop(statement)

    def branch(self, heading: str, body: f.Body) -> None:
        with self.block(heading):
            self.statements(body)

    def loop(self, loop: f.Loop) -> None:
        if loop.counter is None:
            return self.branch("while (true)", loop.body)
        name = name_of(loop.counter)
        start, end, step = map(self.code, loop.span)
        advance = f"++{name}" if step == "1" else f"{name} = advanced({name}, {step}, {end})"
        self.branch(f"for (i32 {name} = {start}; {name} < {end}; {advance})", loop.body)

    def listed(self, values: Sequence[f.Expr]) -> str:
        return f"{{{', '.join(map(self.code, values))}}}"

    def axes_of(self, region: f.Region) -> str:
        axes = (self.listed((axis.start, axis.length, axis.low, axis.high)) for axis in region.axes)
        return f"{{{', '.join(axes)}}}"

    def hold(self, region: f.Region, made_by: str) -> str:
        name = self.held[region] = self.fresh("slice")
        self.emit(f"const auto {name} = {made_by};")
        return name

    def hold_window(self, region: f.Region) -> None:
        if not region.memory.is_tensor and region == f.whole(region.memory):
            self.held[region] = name_of(region.memory)
        elif region not in self.held:
            self.hold(region, f"window({name_of(region.memory)}, {self.axes_of(region)})")

    def planned(
        self, expr: f.Expr, repeated: bool, *, slices_too: bool = False
    ) -> list[tuple[f.Expr, str]]:
        """Arrays for the parts whose elements would each be worked out many times, inner first."""
        name = None
        if repeated and expr.shape and _is_costly(expr, slices_too):
            name = self.temporary(expr.type, expr.shape)
        plan = []
        for operand in expr.operands if isinstance(expr, f.Apply) and expr.shape else ():
            assert isinstance(expr, f.Apply)
            stretched = expr.operation not in f.WHOLE_TILE and operand.shape != expr.shape
            again = (repeated and not name) or stretched or expr.operation == "dot"
            plan += self.planned(operand, again, slices_too=slices_too)
        return [*plan, (expr, name)] if name else plan

    def fill(self, name: str, shape: f.Shape, value: f.Expr) -> None:
        with self.each(shape) as index:
            self.emit(f"{name}.at({', '.join(index)}) = {self.code(value, index)};")

    def overlaps(self, store: f.Store) -> bool:
        """Whether storing one element could change what a later one reads."""
        unseen = [(store.value, False)]
        while unseen:
            expr, moved = unseen.pop()
            if id(expr) in self.held:
                continue
            if isinstance(expr, f.Apply):
                moved = moved or expr.operation in f.WHOLE_TILE
                unseen += [(operand, moved) for operand in expr.operands]
            elif isinstance(expr, f.Region):
                same_elements = expr == store.target and not moved
                if expr.memory == store.target.memory and not same_elements:
                    return True
        return False

    def code(
        self, expr: f.Expr, index: Index = (), instead: Mapping[f.Region, str] | None = None
    ) -> str:
        """The element at `index`. A region in `instead` has that text as its element."""
        if isinstance(expr, f.Region) and instead and expr in instead:
            return instead[expr]
        if id(expr) in self.held or isinstance(expr, f.Region):
            name = self.held.get(id(expr)) or self.held[expr]  # type: ignore[index]
            lengths = zip(index, expr.shape or (), strict=True)
            return f"{name}({', '.join('0' if n == f.ONE else at for at, n in lengths)})"
        match expr:
            case f.Constant():
                return _literal(expr)
            case f.Scalar():
                return name_of(expr)
            case f.Iota():
                return index[expr.axis]
        assert isinstance(expr, f.Apply)
        if expr.operation in f.WHOLE_TILE:
            return self.on_whole_tiles(expr, index)
        operands = []
        for operand in expr.operands:  # a comprehension would halve the depth that Python allows
            operands.append(self.code(operand, index, instead))
        return _applied(expr, operands)

    def on_whole_tiles(self, expr: f.Apply, index: Index) -> str:
        row, column = index
        first = expr.operands[0]
        if expr.operation == "transpose":
            return self.code(first, (column, row))
        k = self.fresh("k")
        term = _widened(self.code(first, (row, k)), first.type)
        if expr.operation == "dot":
            term += f" * {self.code(expr.operands[1], (k, column))}"
        assert first.shape
        terms = f"{self.code(first.shape[1])}, [&](i32 {k}) {{ return {term}; }}"
        if expr.operation != "rowmax":
            return f"sum({terms})"
        return f"{expr.type}(largest({'kNan' if expr.type in f.FLOATS else 'kLeast'}, {terms}))"


def name_of(thing: f.Scalar | f.Memory) -> str:
    """Apart from C++'s words, macros and our own names."""
    return thing.name if thing.name.startswith("ctx.") else f"v_{thing.name}"


def lengths_of(region: f.Region) -> f.Shape:
    return tuple(axis.length for axis in region.axes)


def word_type(type: str) -> str:
    """What a scalar argument is passed as."""
    return "f32" if type in f.FLOATS else "i32"


def _is_costly(expr: f.Expr, slices_too: bool) -> bool:
    if any(isinstance(part, f.Iota) for part in f.parts_of(expr)):
        return False  # its value depends on the whole shape
    while isinstance(expr, f.Apply) and expr.operation == "transpose":
        expr = expr.operands[0]
    return not isinstance(expr, f.Region) or (slices_too and expr.memory.is_tensor)


def _literal(constant: f.Constant) -> str:
    if constant.type == "bool":
        return "true" if constant.value else "false"
    if constant.type == "i32":
        value = int(constant.value)
        return "kLeast" if value == f.LEAST else f"({value})" if value < 0 else str(value)
    if constant.type != "f32":
        return f"{constant.type}({constant.value})"
    return "kInfinity" if math.isinf(constant.value) else f"{np.float32(constant.value)!s}f"


def _widened(code: str, type: str) -> str:
    return f"{_WIDE[type]}({code})" if type in _WIDE else code


def _applied(expr: f.Apply, operands: list[str]) -> str:
    operation = expr.operation
    if operation == "where":
        return "({} ? {} : {})".format(*operands)
    given = expr.operands[0].type
    operands = [_widened(operand, given) for operand in operands]
    if operation in f.BYTES:
        truncates = given in f.FLOATS and operation in f.INTEGERS
        code = f"truncate({operands[0]})" if truncates else operands[0]
        return f"{operation}({code})"
    if operation[0].isalpha() or operation in _FUNCTIONS:
        code = f"{_FUNCTIONS.get(operation, operation)}({', '.join(operands)})"
    elif len(operands) == 1:
        code = f"({operation}{operands[0]})"
    else:
        code = f"({operands[0]} {operation} {operands[1]})"
    return f"{expr.type}({code})" if expr.type in _WIDE else code
