"""The typed form as text."""

from collections.abc import Iterator

import numpy as np

from komorebi.cta._language import form as f


def text_of(expr: f.Expr) -> str:
    match expr:
        case f.Constant(type="bool"):
            return "true" if expr.value else "false"
        case f.Constant():
            return str(np.float32(expr.value) if expr.type in f.FLOATS else expr.value)
        case f.Scalar():
            return expr.name
        case f.Iota():
            return f"iota({expr.axis})"
        case f.Region(memory=memory):
            if not memory.is_tensor and expr == f.whole(memory):
                return memory.name
            return f"{memory.name}[{', '.join(map(_axis, expr.axes, memory.shape))}]"
    assert isinstance(expr, f.Apply)
    operands = [text_of(operand) for operand in expr.operands]
    if expr.operation[0].isalpha():
        return f"{expr.operation}({', '.join(operands)})"
    if len(operands) == 1:
        return expr.operation + operands[0]
    return f"({operands[0]} {expr.operation} {operands[1]})"


def shape_text(shape: f.Shape) -> str:
    return f"[{', '.join(map(text_of, shape))}]"


def type_text(value: f.Memory | f.Expr) -> str:
    if value.shape == ():
        return value.type
    kind = "tensor" if isinstance(value, f.Memory) and value.is_tensor else "tile"
    return f"{kind}<{value.type}>{shape_text(value.shape or ())}"


def signature(form: f.Form) -> str:
    return f"{form.name}({', '.join(f'{p.name}: {type_text(p)}' for p in form.parameters)})"


def form_text(form: f.Form) -> str:
    return "\n".join([f"kernel {signature(form)} {{", *_lines(form.body, "  "), "}", ""])


def _axis(axis: f.Axis, extent: f.Expr) -> str:
    text = f"{text_of(axis.start)} :+ {text_of(axis.length)}"
    if (axis.low, axis.high) == (f.ZERO, extent):
        return text
    return f"{text} within {text_of(axis.low)} : {text_of(axis.high)}"


def _lines(body: f.Body, indent: str) -> Iterator[str]:
    for statement in body:
        yield indent + _heading(statement)
        if isinstance(statement, f.Loop | f.If):
            yield from _lines(statement.body, indent + "  ")
            if isinstance(statement, f.If) and statement.otherwise:
                yield indent + "} else {"
                yield from _lines(statement.otherwise, indent + "  ")
            yield indent + "}"


def _heading(statement: f.Statement) -> str:
    match statement:
        case f.Step(place):
            return f"step of line {place.line}"
        case f.Set(_, target, value, declares):
            return f"{target.name}{f': {target.type}' * declares} = {text_of(value)}"
        case f.Fetch(_, target, region):
            return f"{target.name}: {target.type} = fetch {text_of(region)}"
        case f.Declare(_, tile):
            return f"{tile.name}: {type_text(tile)}"
        case f.Store(_, target, value):
            return f"{text_of(target)} = {text_of(value)} as {type_text(target)}"
        case f.Require(_, holds):
            return f"require {text_of(holds)}"
        case f.Loop(_, None):
            return "loop {"
        case f.Loop(_, f.Scalar(name=name), span):
            return f"for {name} in range({', '.join(map(text_of, span))}) {{"
        case f.If(_, condition):
            return f"if {text_of(condition)} {{"
    assert isinstance(statement, f.Jump)
    return statement.keyword
