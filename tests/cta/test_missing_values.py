"""A tile that is declared without a value is named where that matters, and nowhere else."""

import os
import random

import numpy as np
import pytest

import komorebi as km
from komorebi import cta
from support.cta import floats

# The tile `t` is declared on line 2. `x` and `out` have 6 x 6 elements, and `n` is 3.
KERNEL = """kernel k(x: tensor<f32>[H, W], out: tensor<f32>[H, W], n: i32) {{
  var t: tile<{type}>[8, 8]
  out[:, :] = 0.0
  {body}
}}"""
ALL = "x[0 :+ 8, 0 :+ 8]"
OUT = "out[0 :+ 8, 0 :+ 8]"

# Each is a type, a body with a § where it differs, what is faulty there, and what is right.
PAIRS = {
    "added to": ("f32", f"§; for k in range(0, n) {{ t += {ALL} }}; {OUT} = t", "", "t = 0.0"),
    "one path": ("f32", f"if n > § {{ t = {ALL} }}; {OUT} = t", "3", "2"),
    "no turn of a loop": ("f32", f"for k in range(§, n) {{ t = 1.0 }}; {OUT} = t", "3", "2"),
    "a loop that ends early": (
        "f32",
        f"for k in range(0, 8) {{ if k == § {{ break }}; t[k, :] = 1.0 }}; {OUT} = t",
        "5",
        "6",
    ),
    "one element short": ("f16", f"t[0 :+ 5, :] = 1.0; t[5, 0 :+ §] = 2.0; {OUT} = t", "5", "6"),
    "hidden by max": ("f32", f"§; t = max(t, {ALL}); {OUT} = t", "", "t = -1e30"),
    "through a copy": ("bf16", f"t[:, 0 :+ §] = 1.0; var u = t * 2.0; {OUT} = u", "4", "6"),
    "through a view": ("f32", f"let v = t[0 :+ §, :]; v[:, :] = 1.0; {OUT} = t", "2", "7"),
    "through a scalar": (
        "f32",
        "t[0, 0] = 1.0; var s = 1.0; s += t[0, §]; out[0, 0] = s",
        "1",
        "0",
    ),
    "turned": ("f32", f"t[0 :+ 6, 0 :+ §] = 1.0; t = transpose(t); {OUT} = t", "5", "6"),
    "shifted": ("f32", f"t[:, 0 :+ §] = 1.0; t[:, 1 :+ 7] = t[:, 0 :+ 7]; {OUT} = t", "4", "5"),
    "summed": ("f32", f"t[0 :+ 6, 0 :+ §] = 1.0; {OUT} = rowsum(t)", "7", "8"),
    "a product's rows": ("f32", f"t[0 :+ §, :] = 1.0; {OUT} = dot(t, {ALL})", "5", "6"),
    "a product's columns": ("f32", f"t[0 :+ §, :] = 1.0; {OUT} = dot_t({ALL}, t)", "5", "6"),
    "a float times 0": ("f32", f"t[:, 0 :+ §] = 1.0; {OUT} = dot(t, {ALL})", "6", "8"),
    "an integer times 0": (
        "i8",
        f"t[:, 0 :+ §] = 1; {OUT} = dot(t, i32({ALL} + 9.0) * i32({ALL}))",
        "5",
        "6",
    ),
    "chosen": ("f32", f"t[0 :+ n, :] = 1.0; {OUT} = where(iota(0) < §, t, 0.0)", "4", "n"),
    "choosing": (
        "i32",
        f"t[0 :+ n, :] = 1; {OUT} = where(iota(0) < § && t > 0, 1.0, 0.0)",
        "4",
        "n",
    ),
    "a condition": ("bool", "t[0, 0] = true; if n > § || t[1, 1] { out[0, 0] = 1.0 }", "3", "2"),
    "a while": ("i32", "t[0, §] = 2; while t[0, 0] > 0 { t[0, 0] -= 1 }", "1", "0"),
    "a range": ("i32", "t[0, §] = 2; for k in range(0, t[0, 0]) { out[k, 0] = 1.0 }", "1", "0"),
    "where to store": ("i32", "t[0, §] = 2; out[t[0, 0] :+ 2, :] = 1.0", "1", "0"),
    "where to read": ("i32", "t[0, §] = 2; out[0, :] = x[t[0, 0] :+ 1, :]", "1", "0"),
    "a divisor": ("i32", "t[0, §] = 2; let q = 5 / t[0, 0]", "1", "0"),
    "assigned later": ("f32", f"var u = t; t = 1.0; {OUT} = §", "u", "t"),
    "overwritten": ("f32", f"var u = t; u[0 :+ §, :] = 1.0; {OUT} = u", "5", "6"),
}


def launched(session, source, grid=1):
    x = np.ones((6, 6), np.float32)
    return cta.compile(source).launch(session, grid, x, np.zeros_like(x), 3)


@pytest.mark.parametrize(("type", "body", "faulty", "right"), PAIRS.values(), ids=PAIRS)
def test_a_missing_value_is_named_and_its_twin_is_silent(session, type, body, faulty, right):
    source = KERNEL.format(type=type, body=body)
    [finding] = launched(session, source.replace("§", faulty)).findings
    assert (finding.rule, finding.severity) == ("cta-no-value", "warning")
    assert [str(finding.where), str(finding.related[0].where)] == ["kernel:2", "kernel:4"]
    assert launched(session, source.replace("§", right)).findings == []


def test_the_report_names_each_tile_the_cta_and_the_element(session, logged):
    source = """kernel k(x: tensor<f32>[H, W], out: tensor<f32>[H, W], n: i32) {
      for turn in range(0, 2) {
        var fresh: tile<f32>[2, 6]
        if turn == 0 || ctx.block.x == 0 { fresh = 1.0 } else { fresh[:, 0 :+ 4] = 1.0 }
        out[2 * ctx.block.x :+ 2, :] = fresh
      }
      var flags: tile<bool>[2]
      let flag = flags[1]
      for turn in range(0, 100000) { if flag { continue } }
    }"""
    first, second = launched(session, source, 3).findings
    assert (str(first.where), first.cores) == ("kernel:3", (1, 2))
    assert "stores a value in out[2, 4] that" in first.message
    assert (str(second.where), second.cores) == ("kernel:7", (0, 1, 2))
    assert "tests a condition" in second.message
    assert "cta-no-value" in "".join(logged)


def test_it_explains_a_point_that_is_out_of_range(session):
    with pytest.raises(km.KernelFault) as caught:
        launched(session, KERNEL.format(type="i32", body="out[t[0, 0], 0] = 1.0"))
    rules = [finding.rule for finding in caught.value.launch.findings]
    assert rules == ["cta-out-of-range", "cta-no-value"]


def test_the_largest_tile_still_fits_beside_the_largest_slices(session):
    source = """kernel k(x: tensor<f32>[H, W], out: tensor<f32>[H, W], n: i32) {
      var t: tile<i8>[49152]
      t[49151] = 7
      out[:, :] = x[:, :] + t[49150]
    }"""
    assert [finding.rule for finding in launched(session, source).findings] == ["cta-no-value"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("KM_RANDOM_KERNELS", 3))))
def test_it_is_named_just_when_a_nan_comes_out(session, seed):
    """These operations all pass on the NaN that the card fills a tile with."""
    rng = random.Random(seed)

    def part(rows, columns):
        top, left = rng.randint(-1, 5 - rows), rng.randint(-1, 5 - columns)
        return f"{rng.choice('ab')}[{top} :+ {rows}, {left} :+ {columns}]"

    def value(rows, columns, depth):
        if depth == 0:
            return rng.choice([part(rows, columns), *[f"x[0 :+ {rows}, 0 :+ {columns}]"] * 2])
        inner, depth = rng.randint(1, 2), depth - 1
        return rng.choice(
            [
                f"({value(rows, columns, depth)} - {value(rows, 1, depth)})",
                f"transpose({value(columns, rows, depth)})",
                f"dot({value(rows, inner, depth)}, {value(inner, columns, depth)})",
                f"({value(rows, columns, depth)} + rowsum({value(rows, inner, depth)}))",
            ]
        )

    shapes = [(rng.randint(2, 4), rng.randint(2, 4)) for _ in range(8)]
    source = "\n".join(
        [
            "kernel k(x: tensor<f32>[4, 4], out: tensor<f32>[1, 1], at: i32) {",
            "var a: tile<f32>[4, 4]; var b: tile<f32>[4, 4]",
            *(f"{part(*shape)} = {value(*shape, rng.randint(0, 2))}" for shape in shapes),
            "out[:, :] = a[at / 4 :+ 1, at % 4 :+ 1] + b[at / 4 - 4 :+ 1, at % 4 :+ 1] }",
        ]
    )
    kernel, out = cta.compile(source), np.zeros((1, 1), np.float32)
    verdicts = set()
    for at in range(32):
        findings = kernel.launch(session, 1, floats(4, 4), out, at).findings
        assert bool(findings) == np.isnan(out).any(), (at, source)
        verdicts.add(bool(findings))
    assert True in verdicts
