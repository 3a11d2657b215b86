"""Runs PTX without a GPU: the part of it that clang writes for CTA kernels.

Each thread runs alone from one barrier to the next, in an order that changes every time, so a
missing barrier gives a wrong result. An access outside an array, or a misaligned one, is an error.
"""

import math
import operator
import random
import re
import struct

import numpy as np

_FLOATS = {
    "f32": (struct.Struct("<f"), struct.Struct("<I")),
    "f64": (struct.Struct("<d"), struct.Struct("<Q")),
}
_TYPE = re.compile(r"[bsuf](8|16|32|64)|pred")
_COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_SPACING = 1 << 32  # between arrays, so that no index reaches from one into another


class Trap(Exception):
    pass


def _bits(type):
    return 1 if type == "pred" else int(type[1:])


def _decoded(type, word):
    word &= (1 << _bits(type)) - 1
    if type in _FLOATS:
        number, bits = _FLOATS[type]
        return number.unpack(bits.pack(word))[0]
    return word - (word >> _bits(type) - 1 << _bits(type)) if type[0] == "s" else word


def _encoded(type, value):
    if type not in _FLOATS:
        return _decoded(type, int(value))  # a wider register gets the sign too
    number, bits = _FLOATS[type]
    try:
        return bits.unpack(number.pack(value))[0]
    except OverflowError:
        return _encoded(type, math.copysign(math.inf, value))


def _divided(a, b):
    if isinstance(a, float):
        with np.errstate(all="ignore"):
            return float(np.float64(a) / b)
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _permuted(a, b, selector):
    picks = [selector >> 4 * byte & 15 for byte in range(4)]
    chosen = [(b << 32 | a) >> 8 * (pick & 7) & 255 for pick in picks]
    return sum(
        (255 * (value >> 7) if pick & 8 else value) << 8 * byte
        for byte, (pick, value) in enumerate(zip(picks, chosen, strict=True))
    )


def _number_first(choose):
    return lambda a, b: b if a != a else a if b != b else choose(a, b)


_OPERATIONS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "mad": lambda a, b, c: a * b + c,
    "div": _divided,
    "rem": lambda a, b: a - b * _divided(a, b),
    "rcp": lambda a: _divided(1.0, a),
    "sqrt": lambda a: math.sqrt(a) if a >= 0 else math.nan,
    "neg": operator.neg,
    "abs": abs,
    "min": _number_first(min),
    "max": _number_first(max),
    "copysign": lambda sign, size: math.copysign(size, sign),
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "not": operator.invert,
    "prmt": _permuted,
    "clz": lambda a: 32 - a.bit_length(),
}


class Module:
    def __init__(self, ptx):
        ptx = re.sub(r"//.*", "", ptx)
        [(self.name, parameters, directives, body)] = re.findall(
            r"\.entry (\w+)\((.*?)\)(.*?)\{(.*)\}", ptx, re.DOTALL
        )
        assert ".func" not in ptx, "calls are not interpreted"
        self._parameters = re.findall(r"\w+_param_\d+", parameters)
        self.threads = int(re.search(r"\.reqntid (\d+)", directives)[1])
        declared = re.findall(r"\.(shared|local) \.align \d+ \.b8\s+(\w+)\[(\d+)\]", ptx)
        self._spaces = {space: (name, int(size)) for space, name, size in declared}
        self.shared_bytes = self._spaces.get("shared", ("", 0))[1]
        self._labels, self._code = {}, []
        for label, guard, name, rest in re.findall(
            r"^(\$\w+):|^\s*(?:\{\s*)?(?:@(\S+)\s+)?([a-z][\w.]*)\s*([^;]*);", body, re.MULTILINE
        ):
            if label:
                self._labels[label] = len(self._code)
                continue
            operation, *options = name.split(".")
            types = [option for option in options if _TYPE.fullmatch(option)]
            operands = re.findall(r"\{[^}]*\}|[^,\s]+", rest)
            self._code.append((guard, operation, options, types, operands))

    def launch(self, grid, *arguments):
        """Arguments are contiguous arrays, which are stored to, and 32-bit numpy scalars."""
        grid = (*np.atleast_1d(grid).tolist(), 1, 1)[:3]
        self.accesses = []  # of global memory: (CTA, thread, "ld" or "st", argument, byte, bytes)
        memory, names = {}, {}
        for number, (name, value) in enumerate(zip(self._parameters, arguments, strict=True), 3):
            if isinstance(value, np.ndarray):
                memory[number], names[name] = (
                    memoryview(value.reshape(-1).view(np.uint8)),
                    number * _SPACING,
                )
            else:
                names[name] = int(value.view(np.uint32))
        for number, space in enumerate(("shared", "local"), 1):
            names[self._spaces.get(space, ("", 0))[0]] = number * _SPACING
        names |= {f"%nctaid.{axis}": count for axis, count in zip("xyz", grid, strict=True)}
        order = random.Random(1)
        for z, y, x in np.ndindex(*grid[::-1]):
            memory[1] = bytearray(b"\xff" * self.shared_bytes)
            running = [
                self._thread(
                    {**names, "%ctaid.x": x, "%ctaid.y": y, "%ctaid.z": z, "%tid.x": thread},
                    {**memory, 2: bytearray(self._spaces.get("local", ("", 0))[1])},
                )
                for thread in range(self.threads)
            ]
            while True:
                order.shuffle(running)
                [barrier] = {next(thread, None) for thread in running}
                if barrier is None:
                    break

    def _thread(self, registers, memory):
        def word(text):
            if text not in registers:
                assert text[0] != "%" or text[1] in "rp", text
                # LLVM leaves a register unset where its value does not matter.
                registers[text] = (
                    0
                    if text[0] == "%"
                    else int(text[2:], 16)
                    if text[:2] in ("0f", "0d")
                    else int(text, 0)
                )
            return registers[text]

        counter = 0
        while True:
            guard, operation, options, types, operands = self._code[counter]
            counter += 1
            if guard and word(guard.lstrip("!")) & 1 == (guard[0] == "!"):
                continue
            if operation == "ret":
                return
            if operation == "trap":
                raise Trap
            if operation == "bar":
                yield counter
            elif operation == "bra":
                counter = self._labels[operands[0]]
            elif operation in ("ld", "st"):
                self._move(registers, memory, word, operation, options, types[0], operands)
            elif operands[0][0] == "{":
                half = _bits(types[0]) // 2
                for place, name in enumerate(re.findall(r"[%\w]+", operands[0])):
                    registers[name] = word(operands[1]) >> half * place
            elif operands[1][0] == "{":
                half = f"u{_bits(types[0]) // 2}"
                low, high = (
                    _decoded(half, word(name)) for name in re.findall(r"[%\w]+", operands[1])
                )
                registers[operands[0]] = high << _bits(half) | low
            else:
                registers[operands[0]] = _result(
                    operation, options, types, [*map(word, operands[1:])]
                )

    def _move(self, registers, memory, word, operation, options, type, operands):
        values, place = operands if operation == "ld" else operands[::-1]
        base, _, offset = place.strip("[]").partition("+")
        if "param" in options:
            registers[values] = _decoded(type.replace("f", "b"), word(base))
            return
        array, byte = divmod((word(base) + int(offset or 0)) % 2**64, _SPACING)
        names, size = re.findall(r"[-%\w]+", values), _bits(type) // 8
        total = size * len(names)
        assert byte + total <= len(memory.get(array, "")), f"{operation} outside any array"
        assert byte % total == 0, f"a misaligned {operation}"
        if array > 2:
            cta = tuple(registers[f"%ctaid.{axis}"] for axis in "xyz")
            self.accesses.append((cta, registers["%tid.x"], operation, array - 3, byte, total))
        for number, name in enumerate(names):
            cell = slice(byte + number * size, byte + (number + 1) * size)
            if operation == "ld":
                registers[name] = int.from_bytes(
                    memory[array][cell], "little", signed=type[0] == "s"
                )
            else:
                memory[array][cell] = (word(name) % (1 << 8 * size)).to_bytes(size, "little")


def _result(operation, options, types, words):
    if operation in ("mov", "cvta"):
        return words[0]
    if operation == "selp":
        return words[0] if words[2] & 1 else words[1]
    values = [_decoded(types[-1], word) for word in words]
    type, a = types[0], values[0]
    if operation == "cvt":
        if isinstance(a, float) and type not in _FLOATS:
            assert "rzi" in options
            low = -(1 << _bits(type) - 1) * (type[0] == "s")
            a = 0 if a != a else min(max(a, low), low + (1 << _bits(type)) - 1)
        assert type not in _FLOATS or not {"rzi", "rni", "rmi", "rpi"} & set(options)
        return _encoded(type, a)
    if operation == "setp":
        if any(value != value for value in values):
            return int(options[0] == "nan" or (options[0].endswith("u") and options[0] != "num"))
        return int(
            options[0] == "num" or (options[0] != "nan" and _COMPARISONS[options[0][:2]](*values))
        )
    if operation in ("shl", "shr"):
        by = min(_decoded("u32", words[1]), 64)
        return _encoded(type, a << by if operation == "shl" else a >> by)
    if operation == "shf":
        both, by = values[1] << 32 | a, values[2] & 31
        return _encoded(type, both << by >> 32 if "l" in options else both >> by)
    if operation == "bfe":
        return _decoded(f"{type[0]}{values[2]}", a >> values[1])
    if "wide" in options:
        return values[0] * values[1] + sum(words[2:])
    if "hi" in options:
        return _encoded(type, (values[0] * values[1] >> _bits(type)) + sum(values[2:]))
    return _encoded(type, _OPERATIONS[operation](*values))
