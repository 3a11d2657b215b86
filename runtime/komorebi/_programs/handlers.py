"""Handler names and numbers, from a dict or from a header."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from pathlib import Path

from komorebi._base import arguments, chip, sources
from komorebi._base.cpp_text import without_comments

_DISABLED = re.compile(r"^\s*#\s*if\s+0\b.*?^\s*#\s*(?:endif|else)", re.DOTALL | re.MULTILINE)
_DECLARATION = re.compile(
    r"\bconstexpr\s+(?:(?:const|static|inline)\s+)*(?:std::)?uint32_t\s([^;]*);"
)
_CONSTANT = re.compile(r"\s*(\w+)\s*(?:=\s*\{(.*)\}|=(.*)|\{(.*)\})\s*", re.DOTALL)
_NUMBER = re.compile(r"\b(0[xX][0-9a-fA-F]+|0[bB][01]+|\d+)[uUlL]*\b")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.BitOr: operator.or_,
    ast.LShift: lambda value, by: value << min(by, 64),
}


class Handler(int):
    """A handler's number, as `Program.handler` returns it."""


def numbered(handlers: Path | Mapping[str, int]) -> dict[str, Handler]:
    """Checks them all. A header is read afresh, as its cell may have been run again."""
    given = _in_header(handlers) if isinstance(handlers, Path) else handlers
    for name in given:
        if not isinstance(name, str):
            raise arguments.WrongKind(f"a handler's name must be a string, not {name!r}")
    return {
        name: Handler(arguments.whole(number, f"the handler {name!r}", 1, chip.LAST_HANDLER))
        for name, number in given.items()
    }


def look_up(handlers: Mapping[str, Handler], name: str) -> Handler:
    if not isinstance(name, str) or name not in handlers:
        known = ", ".join(map(repr, handlers)) or "none: give the Program a `handlers`"
        raise KeyError(f"the program has no handler {arguments.shown(name)}; it has {known}")
    return handlers[name]


def _in_header(header: Path) -> dict[str, int]:
    text = without_comments(sources.as_text(sources.read_source(header)), keep_literals=False)
    constants: dict[str, int] = {}
    handlers = {}
    for declaration in _DECLARATION.findall(_DISABLED.sub("", text)):
        for constant in filter(None, map(_CONSTANT.fullmatch, declaration.split(","))):
            name, expression = constant[1], "".join(filter(None, constant.groups()[1:])).strip()
            is_handler = re.match(r"kHandler[^a-z]", name)
            try:
                constants[name] = _value_of(expression, constants)
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                if is_handler:
                    raise ValueError(
                        f"{header.name}: cannot work out `{name} = {expression[:80]}`; "
                        "write its value as a number"
                    ) from None
                continue
            if is_handler:
                words = _WORD_START.sub("_", name.removeprefix("kHandler"))
                handlers[words.lower().lstrip("_")] = constants[name]
    return handlers


def _value_of(expression: str, constants: Mapping[str, int]) -> int:
    def as_python(number: re.Match[str]) -> str:
        digits = number[1]
        return str(int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0))

    def evaluate(node: ast.expr) -> int:
        match node:
            case ast.Constant(value=int(number)):
                return number
            case ast.Name(id=name) if name in constants:
                return constants[name]
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -evaluate(operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](evaluate(left), evaluate(right))
        raise ValueError(expression)

    plain = _NUMBER.sub(as_python, expression.replace("'", ""))
    return evaluate(ast.parse(f"({plain})", mode="eval").body)
