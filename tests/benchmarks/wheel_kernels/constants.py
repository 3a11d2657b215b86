"""A kernel's constants, worked out in Python, so that a search for values needs no compiler.

It is rough. What it gets wrong costs a try, and the compiler always has the last word.
"""

import contextlib
import functools
import re

_DEFINITION = re.compile(r"\bconstexpr\s+(?:const\s+)?[\w:]+\s+(\w+)\s*=\s*([^;]+);")
_ASSERTION = re.compile(r'\bstatic_assert\s*\(([^;"]+?)(?:,\s*"|\)\s*;)')
_TO_PYTHON = [
    (r"\s+", " "),
    (r'get_named_c\w+\( ?"(\w+)" ?\)|get_arg\( ?args::(\w+) ?\)', r'host("\1\2")'),
    (r"get_compile_time_(?:arg_val|vararg)\(", "host("),
    (r"get_ct_arg<([^<>]+)>\(\)", r"host(\1)"),
    (r"TensorAccessorArgs<([^<>,]+)(?:,[^<>]+)?>(?:\(\)|\{\})?", r"accessor(\1)"),
    (r"decltype\((\w+)\)::", r"\1."),
    (r"(?:\.|::)next_compile_time_args_offset\(\)", "+2"),
    (r"static_cast<bool>|\(bool\)(?=\()", "bool"),
    (r"static_cast<[\w: ]+>|\((?:std::)?(?:u?int\d+_t|bool)\)", ""),
    (r"\b(0x[\da-fA-F]+|\d+)[uUlL]+\b", r"\1"),
    (r"(?:\w*::)+(?=\w)|(?<=m(?:in|ax))<\w+>", ""),
    (r"&&", " and "),
    (r"\|\|", " or "),
    (r"!(?!=)", " not "),
    (r"/", "//"),
    (r"^([^?]+)\?([^?:]+):([^?]+)$", r"(\2) if (\1) else (\3)"),
]
_KNOWN = {
    **{"true": True, "false": False, "min": min, "max": max, "bool": bool},
    **{"TILE_HEIGHT": 32, "TILE_WIDTH": 32, "TILE_HW": 1024, "FACE_HEIGHT": 16, "FACE_WIDTH": 16},
    **{"FACE_HW": 256, "DEST_AUTO_LIMIT": 8, "L1_ALIGNMENT": 16, "DRAM_ALIGNMENT": 64},
    "get_tile_size": lambda _: 2048,
    "div_up": lambda a, b: -(-a // b),
}


class Unknown(Exception):
    """It is more than plain arithmetic."""


@functools.lru_cache(2048)
def definitions_in(code):
    return dict(reversed(_DEFINITION.findall(code)))


def assertions_in(code):
    return _ASSERTION.findall(code)


@functools.lru_cache(1 << 16)
def _compiled(expression):
    for pattern, python in _TO_PYTHON:
        expression = re.sub(pattern, python, expression)
    with contextlib.suppress(SyntaxError, ValueError):
        return compile(f"({expression})", "kernel", "eval") if "__" not in expression else None
    return None


class Constants(dict):
    """By name. `host` gives the value in a slot: a place, a name, or `#` and a macro's name."""

    def __init__(self, definitions, host, macros=()):
        super().__init__(_KNOWN, host=self._host, accessor=self._accessor)
        self._definitions, self._given, self._macros = definitions, host, macros
        self._begun = set()
        self.slots_read = []
        self.accessors = []

    def value(self, expression):
        """It raises ZeroDivisionError as the compiler would."""
        try:
            return eval(_compiled(expression), {"__builtins__": {}}, self)
        except (TypeError, AttributeError, ValueError, OverflowError, MemoryError):
            raise Unknown from None

    def holds(self, expression):
        """None if it cannot be told."""
        try:
            return bool(self.value(expression))
        except ZeroDivisionError:
            return False
        except Unknown:
            return None

    def __missing__(self, name):
        if name in self._macros:
            return self._host(f"#{name}")
        if name not in self._definitions or name in self._begun:
            raise Unknown
        self._begun.add(name)
        try:
            self[name] = self.value(self._definitions[name])
        finally:
            self._begun.remove(name)
        return self[name]

    def _host(self, slot):
        self.slots_read.append(slot)
        return self._given(slot)

    def _accessor(self, place):
        self.accessors.append(place)
        return place
