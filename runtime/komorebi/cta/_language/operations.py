"""The types and shapes of operators and built-ins."""

from collections.abc import Sequence

from komorebi.cta._language import form as f
from komorebi.cta._language import integers
from komorebi.cta._language.printer import shape_text, type_text
from komorebi.cta._language.scope import At, Scope

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_LOGICAL = ("&&", "||", "!")
_EXACT = ("abs", "floor", "ceil", "round")
_APPROXIMATE = ("exp", "log", "sqrt", "rsqrt", "tanh", "sin", "cos")
TOO_WIDE = ("f64", "i64")
OPERAND_COUNTS = {
    **dict.fromkeys((*_EXACT, *_APPROXIMATE, *f.BYTES, *TOO_WIDE), 1),
    **dict.fromkeys(("rowsum", "rowmax", "transpose", "iota", "program_id"), 1),
    **dict.fromkeys(("max", "min", "tmax", "pow", "dot", "dot_t"), 2),
    "where": 3,
}


def element_type(scope: Scope, at: At, name: str) -> str:
    if name in TOO_WIDE:
        raise scope.error(at, f"{name} is not supported: use {name[0]}32")
    if name not in f.BYTES:
        raise scope.error(at, f"`{name}` is not a type; the types are {', '.join(f.BYTES)}")
    return str(name)


def converted(value: f.Expr, type: str) -> f.Expr:
    if value.type == type:
        return value
    if isinstance(value, f.Constant) and (value.type, type) == ("i32", "f32"):
        return f.Constant(type, (), float(value.value))
    return f.Apply(type, value.shape, type, (value,))


def applied(scope: Scope, at: At, operation: str, operands: Sequence[f.Expr]) -> f.Expr:
    if operation in (*f.WHOLE_TILE, "dot_t"):
        return _on_whole_tiles(scope, at, operation, operands)
    shape: f.Shape | None = ()
    for operand in operands:
        shape = _common_shape(scope, at, shape, operand.shape)
    conditions: Sequence[f.Expr] = ()
    if operation == "where":
        conditions, operands = operands[:1], operands[1:]
        if conditions[0].type != "bool":
            raise scope.error(at, f"`where` needs a bool to choose by, not {conditions[0].type}")
    type = _common_type(scope, at, operation, operands)
    if operation in f.BYTES:
        return converted(operands[0], operation)
    if operation in _EXACT[1:] and type in f.INTEGERS:
        return operands[0]
    if operation in (*_APPROXIMATE, "pow") and type in f.INTEGERS:
        type = "f32"
    operands = (*conditions, *(converted(operand, type) for operand in operands))
    result = "bool" if operation in COMPARISONS else type
    return integers.folded(f.Apply(result, shape, operation, operands))


def assignable(scope: Scope, at: At, value: f.Expr, type: str, shape: f.Shape) -> f.Expr:
    """`value` as it is stored in something of this type and shape."""
    if (value.type == "bool") != (type == "bool"):
        raise scope.error(at, f"this is {value.type} and {type} is needed: bool does not convert")
    if value.type in f.FLOATS and type in f.INTEGERS:
        message = f"this is {value.type} and {type} is needed: `{type}(...)` drops the fraction"
        raise scope.error(at, message)
    if value.shape != () and shape == ():
        raise scope.error(at, f"a scalar is needed here, not a {type_text(value)}")
    for part in f.parts_of(value):
        if isinstance(part, f.Iota) and part.axis >= len(shape):
            message = f"the tile being assigned, {shape_text(shape)}, has no axis {part.axis}"
            raise scope.error(at, message)
    if value.shape:
        problem = f"a value of shape {shape_text(value.shape)} does not fit {shape_text(shape)}"
        if len(value.shape) != len(shape):
            raise scope.error(at, problem)
        for given, wanted in zip(value.shape, shape, strict=True):
            if given != f.ONE:
                _same_length(scope, at, given, wanted, problem)
    return converted(value, type)


def _common_type(scope: Scope, at: At, operation: str, operands: Sequence[f.Expr]) -> str:
    types = {operand.type for operand in operands}
    if operation in _LOGICAL:
        if others := types - {"bool"}:
            raise scope.error(at, f"`{operation}` needs bool, not {min(others)}")
        return "bool"
    if types == {"bool"} and operation in ("==", "!=", "where", "bool", "transpose"):
        return "bool"
    if "bool" in types or operation == "bool":
        raise scope.error(at, f"`{operation}` cannot mix bool with numbers: bool does not convert")
    if floats := types.intersection(f.FLOATS):
        return floats.pop() if len(floats) == 1 else "f32"
    return "i32" if "i32" in types else "i8"


def _common_shape(scope: Scope, at: At, a: f.Shape | None, b: f.Shape | None) -> f.Shape | None:
    if not a or not b:
        return a or b or (None if None in (a, b) else ())
    problem = f"the shapes {shape_text(a)} and {shape_text(b)} do not match"
    if len(a) != len(b):
        raise scope.error(at, problem)
    return tuple(
        y if x == f.ONE else x if y == f.ONE else _same_length(scope, at, x, y, problem)
        for x, y in zip(a, b, strict=True)
    )


def _same_length(scope: Scope, at: At, a: f.Expr, b: f.Expr, problem: str) -> f.Expr:
    if a != b:
        if isinstance(a, f.Constant) and isinstance(b, f.Constant):
            raise scope.error(at, problem)
        message = "meets one slice of length {} and another of length {}"
        scope.require(at, integers.compared("==", a, b), "cta-shape", message, a, b)
    return b if isinstance(b, f.Constant) else a


def _on_whole_tiles(scope: Scope, at: At, operation: str, operands: Sequence[f.Expr]) -> f.Expr:
    shapes = []
    for operand in operands:
        if any(isinstance(part, f.Iota) for part in f.parts_of(operand)):
            message = f"`iota` cannot be used inside `{operation}`: assign it to a tile first"
            raise scope.error(at, message)
        if not operand.shape or len(operand.shape) != 2:
            message = f"`{operation}` needs a tile with two axes, not {type_text(operand)}"
            raise scope.error(at, message)
        shapes.append(operand.shape)
    type = _common_type(scope, at, operation, operands)
    rows, columns = shapes[0]
    if operation == "transpose":
        return f.Apply(type, (columns, rows), operation, tuple(operands))
    if operation != "rowmax":  # sums are kept wide
        type = "f32" if type in f.FLOATS else "i32"
    operands = [converted(operand, type) for operand in operands]
    if len(operands) == 1:
        return f.Apply(type, (rows, f.ONE), operation, tuple(operands))
    depth, width = shapes[1]
    if operation == "dot_t":
        width, depth = shapes[1]
        operands[1] = f.Apply(type, (depth, width), "transpose", (operands[1],))
    problem = (
        f"`{operation}` takes [m, k] and {'[k, n]' if operation == 'dot' else '[n, k]'}, but the "
        f"shapes are {shape_text(shapes[0])} and {shape_text(shapes[1])}"
    )
    _same_length(scope, at, columns, depth, problem)
    return f.Apply(type, (rows, width), "dot", tuple(operands))
