"""Integer arithmetic at compile time: it finds that `a : a + 16` has a static length."""

import operator
from collections.abc import Callable, Mapping

from komorebi.cta._language import form as f

Linear = dict[f.Expr, int]
"""A sum, as each term's factor. The constant part is the factor of `ONE`."""


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else 0


_FOLDS: dict[tuple[str, int], Callable[..., int]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): _quotient,
    ("%", 2): lambda a, b: a - b * _quotient(a, b) if b else 0,
    ("max", 2): max,
    ("min", 2): min,
    ("-", 1): operator.neg,
    ("abs", 1): abs,
}


def folded(expr: f.Apply) -> f.Expr:
    fold = _FOLDS.get((expr.operation, len(expr.operands)))
    if expr.type != "i32" or fold is None:
        return expr
    values = [f.known(operand) for operand in expr.operands]
    if None not in values:
        return f.integer(fold(*values))
    if expr.operation == "+" and 0 in values:
        return expr.operands[1 - values.index(0)]
    return expr.operands[0] if expr.operation == "-" and values[1:] == [0] else expr


def calculated(operation: str, a: f.Expr, b: f.Expr) -> f.Expr:
    return folded(f.Apply("i32", (), operation, (a, b)))


def compared(operation: str, a: f.Expr, b: f.Expr) -> f.Expr:
    return f.Apply("bool", (), operation, (a, b))


def linear(expr: f.Expr, definitions: Mapping[f.Expr, Linear]) -> Linear:
    if isinstance(expr, f.Constant):
        return _scaled({f.ONE: 1}, int(expr.value))
    if not isinstance(expr, f.Apply) or expr.type != "i32" or expr.operation not in ("+", "-", "*"):
        return definitions.get(expr, {expr: 1})
    parts = []
    for operand in expr.operands:  # a comprehension would halve the depth that Python allows
        parts.append(linear(operand, definitions))
    a, b = parts if len(parts) == 2 else ({}, parts[0])
    if expr.operation == "*":
        for factor, other in ((a, b), (b, a)):
            if (value := constant_of(factor)) is not None:
                return _scaled(other, value)
        return {expr: 1}
    b = _scaled(b, -1 if expr.operation == "-" else 1)
    return _scaled({term: a.get(term, 0) + b.get(term, 0) for term in {**a, **b}}, 1)


def constant_of(terms: Linear) -> int | None:
    return terms.get(f.ONE, 0) if terms.keys() <= {f.ONE} else None


def _scaled(terms: Linear, by: int) -> Linear:
    wrapped = {term: int(f.integer(factor * by).value) for term, factor in terms.items()}
    return {term: factor for term, factor in wrapped.items() if factor}
