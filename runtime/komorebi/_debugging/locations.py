"""Where a variable is at one instruction, and its bytes, by DWARF's expressions."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from elftools.dwarf.dwarf_expr import DWARFExprParser

from komorebi._debugging.entries import Entry, holder_of, value_of
from komorebi._debugging.values import Bytes, Reader

_NUMBERED = re.compile(r"(lit|reg|breg)(\d+)")
_ARITHMETIC = {
    "plus": operator.add,
    "minus": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": lambda value, by: value << min(by, 64),
    "shr": operator.rshift,
}


class _Unknown(Exception):
    """An expression needs what is not to be had."""


@dataclass(frozen=True)
class Located:
    held: Bytes
    address: int | None = None  # if it lies in memory, in one piece


@dataclass(frozen=True)
class State:
    """A function's, at the instruction `pc`. `function` is its entry, not an inlined one's."""

    pc: int
    function: Entry | None
    register: Callable[[int], int]
    read: Reader

    def locate(self, variable: Entry, size: int) -> Located:
        if (constant := value_of(variable, "DW_AT_const_value")) is not None:
            return Located(_sized(constant, size))
        holder = holder_of(variable, "DW_AT_location")
        try:
            return (
                self._pieces(self._expression(holder), size, holder.cu) if holder else _lost(size)
            )
        except (_Unknown, IndexError):
            return _lost(size)

    def _expression(self, variable: Entry) -> list[int]:
        location = variable.attributes["DW_AT_location"]
        if isinstance(location.value, list):
            return location.value
        base = value_of(variable.cu.get_top_DIE(), "DW_AT_low_pc", 0)
        lists = variable.dwarfinfo.location_lists()
        for item in lists.get_location_list_at_offset(location.value, variable):
            if hasattr(item, "base_address"):
                base = item.base_address
            elif item.begin_offset <= self.pc - base < item.end_offset:
                return list(item.loc_expr)
        raise _Unknown

    def _pieces(self, expression: list[int], size: int, unit: Any) -> Located:
        operations, pieces = [], []
        for operation in _parsed(expression, unit):
            if operation[0] != "piece":
                operations.append(operation)
                continue
            try:
                pieces.append(self._piece(operations, operation[1][0], unit).held)
            except (_Unknown, IndexError):
                pieces.append(Bytes.unknown(operation[1][0]))
            operations = []
        if not pieces:
            return self._piece(operations, size, unit)
        return Located(Bytes(*map(b"".join, zip(*pieces, strict=True))).part(0, size))

    def _piece(self, operations: list[tuple[str, list[Any]]], size: int, unit: Any) -> Located:
        name, arguments = operations[-1]
        width = unit["address_size"]
        if name == "implicit_value":
            return Located(_sized(arguments[0], size))
        if name in ("reg", "stack_value"):
            is_constant = len(operations) == 2 and operations[0][0].startswith(("const", "lit"))
            if size > width and not is_constant:
                raise _Unknown
            if is_constant:
                return Located(_sized(operations[0][1][0], size))
            value = (
                self.register(arguments[0]) if name == "reg" else self._value(operations[:-1], unit)
            )
            return Located(_sized(value, size))
        address = self._value(operations, unit)
        return Located(self.read(address, size), address)

    def _value(self, operations: list[tuple[str, list[Any]]], unit: Any) -> int:
        width = unit["address_size"]
        stack: list[int] = []
        for name, arguments in operations:
            if name == "addr" and not arguments[0]:  # the linker has dropped it
                raise _Unknown
            if name in ("addr", "lit") or name.startswith("const"):
                value = arguments[0]
            elif name in ("reg", "breg"):
                value = self.register(arguments[0]) + sum(arguments[1:])
            elif name == "fbreg" and self.function:
                base = _parsed(value_of(self.function, "DW_AT_frame_base", []), unit)
                value = self._value(base, unit) + arguments[0]
            elif name == "plus_uconst":
                value = stack.pop() + arguments[0]
            elif name in ("deref", "deref_size"):
                held = self.read(stack.pop(), arguments[0] if arguments else width)
                if 0 in held.known:
                    raise _Unknown
                value = int.from_bytes(held.data, "little")
            elif name in _ARITHMETIC:
                right = stack.pop()
                value = _ARITHMETIC[name](stack.pop(), right)
            elif name in ("dup", "not", "neg"):
                value = stack[-1] if name == "dup" else ~stack.pop() + (name == "neg")
            else:
                raise _Unknown
            stack.append(value % (1 << 8 * width))
        return int(stack[-1])


def _parsed(expression: list[int], unit: Any) -> list[tuple[str, list[Any]]]:
    """`DW_OP_breg5 8` and `DW_OP_bregx 5 8` are both `("breg", [5, 8])`."""
    try:
        operations = _parser(unit).parse_expr(expression)
    except KeyError:  # pyelftools does not know one of them
        raise _Unknown from None
    parsed = []
    for operation in operations:
        name, arguments = operation.op_name.removeprefix("DW_OP_"), operation.args
        if numbered := _NUMBERED.fullmatch(name):
            name, arguments = numbered[1], [int(numbered[2]), *arguments]
        parsed.append((name.removesuffix("x"), arguments))
    return parsed


_parsers: dict[int, Any] = {}  # by the size of an address; each takes a while to make


def _parser(unit: Any) -> Any:
    if (width := unit["address_size"]) not in _parsers:
        _parsers[width] = DWARFExprParser(unit.structs)
    return _parsers[width]


def _sized(value: int | list[int], size: int) -> Bytes:
    if isinstance(value, int):
        return Bytes.of((value % (1 << 8 * size)).to_bytes(size, "little"))
    return Bytes.of(bytes(value)).part(0, size)


def _lost(size: int) -> Located:
    return Located(Bytes.unknown(size))
