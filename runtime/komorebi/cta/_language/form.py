"""The typed form: what the checker makes of a kernel, and all that the code generators read.

Expressions have no effects, and every conversion in them is explicit. Views, compound assignments
and `while` conditions are gone; reading one element and checking an index are statements.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from komorebi.cta._source import Place, Source

BYTES = {"f32": 4, "f16": 2, "bf16": 2, "i32": 4, "i8": 1, "bool": 1}
FLOATS = ("f32", "f16", "bf16")
INTEGERS = ("i32", "i8")
LEAST, MOST = -(2**31), 2**31 - 1
SHARED_BYTES = 48 * 1024
LANES = 32
AXES = "xyz"


@dataclass(frozen=True)
class Expr:
    type: str
    shape: "Shape | None"
    """`()` for a scalar. None where `iota` is the only tile, and so it fits any shape."""


Shape = tuple[Expr, ...]


@dataclass(frozen=True)
class Constant(Expr):
    value: int | float


@dataclass(frozen=True)
class Scalar(Expr):
    """A parameter, an extent, a variable, or a field of `ctx`. Its name is unique."""

    name: str


@dataclass(frozen=True)
class Iota(Expr):
    axis: int


@dataclass(frozen=True)
class Apply(Expr):
    """An operator, a conversion or a built-in, by its name in the language."""

    operation: str
    operands: tuple[Expr, ...]


@dataclass(frozen=True)
class Memory:
    """A tensor or a tile. `aligned` says of each axis whether it was promised to need no mask."""

    name: str
    type: str
    shape: Shape
    is_tensor: bool
    aligned: tuple[bool, ...] = ()


@dataclass(frozen=True)
class Axis:
    """`length` indices from `start`. Those outside `low <= index < high` are masked."""

    start: Expr
    length: Expr
    low: Expr
    high: Expr


@dataclass(frozen=True)
class Region(Expr):
    memory: Memory
    axes: tuple[Axis, ...]


# These built-ins do not work element by element.
REDUCTIONS = ("dot", "rowsum", "rowmax")
WHOLE_TILE = (*REDUCTIONS, "transpose")


@dataclass(frozen=True, eq=False)
class Statement:
    place: Place


@dataclass(frozen=True, eq=False)
class Step(Statement):
    """Starts what is left of one source statement that touches memory."""


@dataclass(frozen=True, eq=False)
class Set(Statement):
    target: Scalar
    value: Expr
    declares: bool


@dataclass(frozen=True, eq=False)
class Fetch(Statement):
    """Declares a scalar with a region's one element."""

    target: Scalar
    region: Region


@dataclass(frozen=True, eq=False)
class Declare(Statement):
    tile: Memory
    filled: bool


@dataclass(frozen=True, eq=False)
class Store(Statement):
    target: Region
    value: Expr


@dataclass(frozen=True, eq=False)
class Require(Statement):
    """Unless `holds`, the CTA ends in that rule's fault. `message` has a `{}` for each value."""

    holds: Expr
    rule: str
    message: str
    values: tuple[Expr, ...]


@dataclass(frozen=True, eq=False)
class Loop(Statement):
    """Counts over `span` (start, end, step), or goes on until a `break` if it has no counter."""

    counter: Scalar | None
    span: tuple[Expr, ...]
    body: "Body"


@dataclass(frozen=True, eq=False)
class If(Statement):
    condition: Expr
    body: "Body"
    otherwise: "Body"


@dataclass(frozen=True, eq=False)
class Jump(Statement):
    keyword: str


Body = list[Statement]


@dataclass(eq=False)
class Form:
    source: Source
    name: str
    constants: Mapping[str, int]
    candidates: Mapping[str, tuple[int, ...]]
    threads: int
    min_blocks: int | None
    max_registers: int | None
    multiples: Mapping[str, int]
    notes: list[str]
    parameters: list[Memory | Scalar] = field(default_factory=list)
    extents: list[Scalar] = field(default_factory=list)
    body: Body = field(default_factory=list)
    covers: dict[int, tuple[int, Expr]] = field(default_factory=dict)
    """By axis of the grid: how far apart its CTAs store, and along what extent."""

    @property
    def tensors(self) -> list[Memory]:
        return [parameter for parameter in self.parameters if isinstance(parameter, Memory)]

    @property
    def outputs(self) -> list[Memory]:
        stored = {s.target.memory for s in statements_in(self.body) if isinstance(s, Store)}
        return [tensor for tensor in self.tensors if tensor in stored]


def integer(value: int) -> Constant:
    return Constant("i32", (), (value - LEAST) % 2**32 + LEAST)


ZERO, ONE = integer(0), integer(1)


def known(length: Expr) -> int | None:
    return int(length.value) if isinstance(length, Constant) else None


def elements(shape: Shape) -> int | None:
    """None if a length is known only when the kernel runs."""
    count = 1
    for length in shape:
        if (size := known(length)) is None:
            return None
        count *= size
    return count


def bytes_of(tile: Memory) -> int:
    return (elements(tile.shape) or 0) * BYTES[tile.type]


def whole(memory: Memory) -> Region:
    axes = tuple(Axis(ZERO, length, ZERO, length) for length in memory.shape)
    return Region(memory.type, memory.shape, memory, axes)


def unmasked_axes(region: Region) -> list[int]:
    """Those whose masks `@aligned` has removed. A view's own edges stay masked."""
    return [
        number
        for number, aligned in enumerate(region.memory.aligned)
        if aligned
        and (region.axes[number].low, region.axes[number].high)
        == (ZERO, region.memory.shape[number])
    ]


def parts_of(expr: Expr) -> Iterator[Expr]:
    """It and all its operands, left to right."""
    unseen = [expr]
    while unseen:
        yield (part := unseen.pop())
        if isinstance(part, Apply):
            unseen += reversed(part.operands)


def regions_of(statement: Statement) -> list[Region]:
    """What it reads, and last what it stores to."""
    if isinstance(statement, Store):
        read = [part for part in parts_of(statement.value) if isinstance(part, Region)]
        return [*read, statement.target]
    return [statement.region] if isinstance(statement, Fetch) else []


def statements_in(body: Body) -> Iterator[Statement]:
    """In the source's order, however deep."""
    unseen = body[::-1]
    while unseen:
        yield (statement := unseen.pop())
        if isinstance(statement, If):
            unseen += reversed(statement.otherwise)
        if isinstance(statement, If | Loop):
            unseen += reversed(statement.body)
