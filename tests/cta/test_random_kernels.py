"""Seeded random kernels, each written together with its value in numpy."""

import operator
import os
import random

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from support.cta import floats, on_both, poison

SEEDS = range(int(os.environ.get("KM_RANDOM_KERNELS", 8)))
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
FUNCTIONS = {"abs": np.abs, "floor": np.floor, "round": np.rint, "-": np.negative}
MARGIN = 64


def in_order(terms):
    return np.cumsum(terms, axis=-1)[..., -1]


class Writer:
    """An expression is its text, and a function from a CTA's state to its value."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.shape = self.random.randint(1, 6), self.random.choice([1, 3, 4, 8, 12])
        self.extents = self.random.randint(1, 11), self.random.choice([5, 16, 17, 24])
        self.tiles = []

    def leaf(self, shape):
        choose = self.random.choice
        if shape == self.shape and self.tiles and self.random.random() < 0.4:
            name = choose(self.tiles)
            return name, lambda state: state[name]
        name, down, right = choose("ab"), choose([0, 0, -1, 2]), choose([0, 0, 0, -3, 1, 4])

        def value(state):
            top, left = state["top"] + down + state["i"] + MARGIN, state["left"] + right + MARGIN
            return np.pad(state[name], MARGIN)[top : top + shape[0], left : left + shape[1]]

        return f"{name}[top + {down} + i :+ {shape[0]}, left + {right} :+ {shape[1]}]", value

    def stretched(self, shape, depth):
        if self.random.random() < 0.25:
            number = self.random.choice([2, -3, 0.5, 1.25])
            return str(number), lambda state: np.float32(number)
        return self.expression(self.random.choice([shape, (shape[0], 1), (1, shape[1])]), depth)

    def expression(self, shape, depth):
        choose, inner = self.random.choice, self.random.randint(1, 5)
        kind = choose(["operator"] * 4 + ["function", "max", "dot", "transpose", "row"])
        if depth == 0:
            return self.leaf(shape)
        if kind == "transpose":
            text, a = self.expression(shape[::-1], depth - 1)
            return f"transpose({text})", lambda state: a(state).T
        if kind == "dot":
            left, a = self.expression((shape[0], inner), depth - 1)
            right, b = self.expression((inner, shape[1]), depth - 1)
            return f"dot({left}, {right})", lambda state: in_order(a(state)[:, None] * b(state).T)
        left, a = self.expression(shape, depth - 1)
        if kind == "function":
            name = choose([*FUNCTIONS])
            return f"{name}({left})", lambda state: FUNCTIONS[name](a(state))
        if kind == "row":
            name, reduce = choose([("rowsum", in_order), ("rowmax", lambda t: t.max(axis=1))])
            right, b = self.expression((shape[0], inner), depth - 1)
            return f"({left} - {name}({right}))", lambda state: a(state) - reduce(b(state))[:, None]
        right, b = self.stretched(shape, depth - 1)
        if kind == "max":
            return f"max({right}, {left})", lambda state: np.fmax(b(state), a(state))
        sign = choose([*OPERATORS])
        return f"({left} {sign} {right})", lambda state: OPERATORS[sign](a(state), b(state))

    def statement(self):
        text, value = self.expression(self.shape, self.random.randint(0, 3))
        kind = self.random.choice(["var", "loop", "where", "shift", "if"]) if self.tiles else "var"
        name = f"t{len(self.tiles)}" if kind == "var" else self.random.choice(self.tiles)
        other, second = self.stretched(self.shape, 1)

        def run(state):
            if kind == "loop":
                for i in (0, 2):
                    state[name] = state[name] + value({**state, "i": i})
            elif kind == "where":
                rows, columns = np.indices(self.shape)
                chosen = (value(state) > 0) | (rows == columns)
                state[name] = np.where(chosen, state[name], second(state))
            elif kind == "shift":
                state[name] = np.hstack([state[name][:, :1], state[name][:, :-1]])
            elif kind == "var" or state["left"] > 0:
                state[name] = value(state)

        self.tiles += [name] * (kind == "var")
        return {
            "var": f"var {name} = {text}",
            "loop": f"for i in range(0, 3, 2) {{ {name} += {text} }}",
            "where": f"{name} = where({text} > 0 || iota(0) == iota(1), {name}, {other})",
            "shift": f"{name}[:, 1 :+ {self.shape[1]}] = {name}",
            "if": f"if left > 0 {{ {name} = {text} }}",
        }[kind], run


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_kernel_equals_numpy(session, seed):
    writer = Writer(seed)
    rows, columns = writer.shape
    statements = [writer.statement() for _ in range(5)]
    text, value = writer.expression(writer.shape, 1)
    source = "\n".join(
        [
            "@launch(32)",
            "kernel k(a: tensor<f32>[H, W], b: tensor<f32>[H, W], out: tensor<f32>[H, W]) {",
            f"let top = {rows} * ctx.block.y; let left = {columns} * ctx.block.x; let i = 0",
            *(line for line, _ in statements),
            f"out[top :+ {rows}, left :+ {columns}] = {' + '.join([text, *writer.tiles])}",
            "}",
        ]
    )
    height, width = writer.extents
    a, b, out = floats(height, width), floats(height, width, seed=1), poison(height, width)
    grid = -(-width // columns), -(-height // rows)
    on_both(session, source, grid, a, b, out, extents=writer.extents)

    expected = poison(grid[1] * rows, grid[0] * columns)
    for x, y in np.ndindex(grid):
        state = {"a": a, "b": b, "top": y * rows, "left": x * columns, "i": 0}
        for _, run in statements:
            run(state)
        total = sum((state[name] for name in writer.tiles), value(state))
        expected[y * rows : (y + 1) * rows, x * columns : (x + 1) * columns] = total
    assert_array_equal(out, expected[:height, :width], source)
