"""Following the elements of tiles that were declared without a value.

A tile or a scalar that such an element can reach has a *shadow* of the same shape. The shadow is 0
where there is a value, and elsewhere the number of the declaration that left the value out.
Working on such an element is no mistake, since it may be padding that is masked later. It becomes
one where the kernel stores it to a tensor, or decides something by it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from komorebi.cta._language import form as f

# Each number is a bit of one word in shadows.hpp. Later declarations share the last.
LAST_NUMBER = 63
CLEAR = f.Constant("i8", (), 0)

_Holder = f.Memory | f.Scalar


@dataclass(frozen=True)
class OfDot(f.Apply):
    """A product's shadow. It reads its operands as `dot` does, and joins them in place of a sum."""

    depth: f.Expr


class Shadows:
    def __init__(self, form: f.Form) -> None:
        self.declarations = list(_left_without_value(form))
        self._reached = _reached(form, [one.tile for one in self.declarations])

    def number_of(self, statement: f.Declare) -> int:
        """0 if its tile is sure to get a value."""
        if statement not in self.declarations:
            return 0
        return min(self.declarations.index(statement) + 1, LAST_NUMBER)

    def follows(self, holder: _Holder) -> bool:
        return holder in self._reached

    def of_any(self, scalars: Iterable[f.Expr]) -> f.Expr | None:
        return _largest([self.of(scalar) for scalar in scalars], ())

    def of(self, expr: f.Expr) -> f.Expr | None:
        """It has the shape of `expr`. None if `expr` always has a value."""
        if not self._reached:
            return None
        if isinstance(expr, f.Scalar):
            return scalar_shadow(expr) if self.follows(expr) else None
        if isinstance(expr, f.Region):
            own = region_shadow(expr) if self.follows(expr.memory) else None
            return _largest([own, self.of_any(subscripts_of(expr))], expr.shape)
        if not isinstance(expr, f.Apply):
            return None
        shadows = []
        for operand in expr.operands:  # a comprehension would halve the depth that Python allows
            shadows.append(self.of(operand))
        return _applied(expr, shadows) if any(shadows) else None


def scalar_shadow(scalar: f.Scalar) -> f.Scalar:
    return f.Scalar("i8", (), f"0{scalar.name}")  # no name in a kernel starts with a digit


def tile_shadow(tile: f.Memory) -> f.Memory:
    return replace(tile, name=f"0{tile.name}", type="i8")


def region_shadow(region: f.Region) -> f.Region:
    return replace(region, type="i8", memory=tile_shadow(region.memory))


def subscripts_of(region: f.Region) -> list[f.Expr]:
    return [part for axis in region.axes for part in (axis.start, axis.length, axis.low, axis.high)]


def _applied(expr: f.Apply, shadows: list[f.Expr | None]) -> f.Expr | None:
    operation, shape = expr.operation, expr.shape
    each = [shadow or CLEAR for shadow in shadows]
    if operation == "where":
        choice = f.Apply("i8", shape, "where", (expr.operands[0], *each[1:]))
        return _largest([shadows[0], choice], shape)
    if operation in ("rowsum", "rowmax", "transpose"):
        return f.Apply("i8", shape, operation.replace("sum", "max"), (each[0],))
    # A zero settles a product of integers. For floats it does not, as the other may be a NaN.
    is_settled = operation in ("&&", "||") or (
        operation in ("*", "dot") and expr.type in f.INTEGERS
    )
    if is_settled:
        for number, operand in enumerate(expr.operands):
            settles = (
                operand if operation == "||" else f.Apply("bool", operand.shape, "!", (operand,))
            )
            each[number] = f.Apply("i8", operand.shape, "settling", (settles, each[number]))
    if operation == "dot":
        assert expr.operands[0].shape
        return OfDot("i8", shape, "dot", tuple(each), expr.operands[0].shape[1])
    return f.Apply("i8", shape, "joined", tuple(each)) if is_settled else _largest(shadows, shape)


def _largest(shadows: list[f.Expr | None], shape: f.Shape | None) -> f.Expr | None:
    found = [shadow for shadow in shadows if shadow]
    while len(found) > 1:
        found.append(f.Apply("i8", shape, "max", (found.pop(0), found.pop(0))))
    return _stretched(found[0], shape) if found else None


def _stretched(shadow: f.Expr, shape: f.Shape | None) -> f.Expr:
    return shadow if shadow.shape == shape else f.Apply("i8", shape, "i8", (shadow,))


def _left_without_value(form: f.Form) -> Iterator[f.Declare]:
    """It leaves out a tile whose first use, which nothing can skip, assigns the whole of it."""
    first_uses: dict[f.Memory, f.Statement] = {}
    parents: dict[f.Statement, int] = {}
    statements = list(f.statements_in(form.body))
    for statement in statements:
        for region in f.regions_of(statement):
            first_uses.setdefault(region.memory, statement)
        for body in (getattr(statement, name, ()) for name in ("body", "otherwise")):
            parents.update(dict.fromkeys(body, id(body)))
    for statement in statements:
        if not isinstance(statement, f.Declare) or statement.filled:
            continue
        use = first_uses.get(statement.tile)
        if use and not (
            isinstance(use, f.Store)
            and parents.get(use) == parents.get(statement)
            and use.target == f.whole(statement.tile)
            and statement.tile not in _holders_in(use.value)
        ):
            yield statement


def _reached(form: f.Form, tiles: list[f.Memory]) -> set[_Holder]:
    """They, and every tile and scalar that is assigned from one of those."""
    if not tiles:
        return set()
    feeds: dict[_Holder, list[_Holder]] = defaultdict(list)
    for statement in f.statements_in(form.body):
        target: _Holder
        match statement:
            case f.Set(_, target, value) | f.Fetch(_, target, value):
                pass
            case f.Store(_, region, value) if not region.memory.is_tensor:
                target = region.memory
            case _:
                continue
        for holder in _holders_in(value):
            feeds[holder].append(target)
    reached: set[_Holder] = set()
    unseen: list[_Holder] = list(tiles)
    while unseen:
        if (holder := unseen.pop()) not in reached:
            reached.add(holder)
            unseen += feeds[holder]
    return reached


def _holders_in(expr: f.Expr) -> Iterator[_Holder]:
    for part in f.parts_of(expr):
        if isinstance(part, f.Scalar):
            yield part
        elif isinstance(part, f.Region):
            yield part.memory
            for subscript in subscripts_of(part):
                yield from _holders_in(subscript)
