"""What statements, slices, types and built-ins mean."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from komorebi import cta
from support.cta import assemble, floats, on_both, poison

SPECIAL = np.float32(
    [0, -0.0, 1, -1, 0.5, 1.5, 2.5, -2.5, 3, -3, 1e-40, 3e38, np.inf, -np.inf, np.nan]
)


def test_scalars_and_control_flow(session):
    out = np.zeros(14, np.int32)
    source = """
    @launch(64)
    kernel k(out: tensor<i32>[N], a: i32, b: i32, flag: bool) {
      out[0] = a / b; out[1] = a % b
      out[2] = 1 + 2 *
        3 - -a - 1  // a line that ends in an operator goes on
      out[3] = ctx.threads + ctx.warps + ctx.lanes + ctx.blocks.x + N
      var total = 0
      for i in range(0, 20, b + 1) {
        if i == 3 { continue } else if i > 12 { break } else { total += i }
      }
      out[4] = total
      while out[5] < 3 { out[5] += 1 }
      if flag && !(a > 0) || false { out[6] = 1 }
      out[7] = i32(-2.75) * 100 + i32(2.) + i32(1e1)
      out[8] = 2147483647 + b
      var end = 4
      for i in range(0, end) { end += 1; let total = i; out[9] += total }
      for i in range(2147483640, 2147483647, 5) { out[10] += 1 }
      let range = 5; var max = 9
      max %= range; max *= 3; max -= 2; max /= 2
      out[11] = max(max, -2147483648)
      out[12] = where(b == 2, 7, a / (b - 2))
      if true { return }
      out[13] = 1
    }"""
    on_both(session, source, 1, out, -7, 2, True, extents=[14])
    assert out.tolist() == [-3, -1, -1, 113, 27, 3, 1, -188, -(2**31) + 1, 6, 2, 5, 7, 0]


def test_slices_views_and_masks(session):
    x, out = np.arange(1, 11, dtype=np.float32), np.full((9, 10), -1, np.float32)
    source = """
    @launch(32)
    kernel k(x: tensor<f32>[N], out: tensor<f32>[R, N], row: tensor<f32>[1, N], n: i32) {
      out[0, :] = row[:, :]
      out[1, : n] = row[0, N - n :]
      out[2, -2 :+ 6] = row[0, 6 :+ 6]
      out[3, 0 :+ 4] = row[0, -2 :+ 4]
      var at = 2
      let view = out[4 :+ 1, at :+ 4]
      at = 0
      view[0, 2 :+ 5] = 7.0
      view[0, 0] = view[0, 3] + 1
      var copy = row[0, 8 :+ 4]
      copy[0, 1 :+ 9] += 100
      out[5, 0 :+ 6] = copy[0, -1 :+ 6]
      let tail = x[8 :+ 4]
      out[6, 0] = tail[1] + tail[3]
      out[6, 1] = (x[0 :+ 4] * 2)[3]
      out[7, n : 1] = 5.0
      out[8, 2147483640 :+ 64] = row[0, -2147483648 :+ 64]
    }"""
    on_both(session, source, 1, x, out, x.reshape(1, 10).copy(), 3, extents=[10, 9])
    expected = np.full_like(out, -1)
    expected[0], expected[1, :3] = x, [8, 9, 10]
    expected[2, :4], expected[3, :4] = [9, 10, 0, 0], [0, 0, 1, 2]
    expected[4, [2, 4, 5]], expected[5, :6] = [8, 7, 7], [0, 9, 110, 100, 100, 0]
    expected[6, :2] = 10, 8
    assert_array_equal(out, expected)


def test_a_statement_reads_everything_before_it_stores(session):
    x = floats(4, 9, 9)
    before = x.copy()
    source = """
    @launch(32)
    kernel k(a: tensor<f32>[9, 9], b: tensor<f32>[9, 9], c: tensor<f32>[9, 9],
             d: tensor<f32>[9, 9]) {
      a[1 :+ 8, :] = a[0 :+ 8, :]
      var t = b[:, :]
      t = transpose(t)
      b[:, :] = t
      var u = c[:, :]
      u /= u[0, 0]
      u += u[3, :]
      c[:, :] = u
      var v = d[:, :]
      v = dot(v, v)
      d[:, :] = v
    }"""
    on_both(session, source, 1, *x)
    assert_array_equal(x[0, 1:], before[0, :8])
    assert_array_equal(x[1], before[1].T)
    scaled = before[2] / before[2, 0, 0]
    assert_array_equal(x[2], scaled + scaled[3])
    assert_allclose(x[3], before[3] @ before[3], atol=1e-5)


def test_whole_tile_built_ins_nest_and_take_launch_time_lengths(session):
    a, b, out = floats(5, 7), floats(3, 7), poison(4, 5, 3)
    source = """
    @launch(32)
    kernel k(a: tensor<f32>[M, K], b: tensor<f32>[N, K], p: tensor<f32>[M, N], q: tensor<f32>[M, N],
             r: tensor<f32>[M, N], s: tensor<f32>[M, N]) {
      p[:, :] = dot_t(a[:, :], b[:, :])
      q[:, :] = rowmax(a[:, :]) * transpose(rowsum(b[:, :] * 2.0))
      r[0 :+ 8, 0 :+ 4] = dot(dot_t(abs(a[0 :+ 8, 0 :+ 8]), b[0 :+ 4, 0 :+ 8]), b[0 :+ 4, 0 :+ 4])
      s[:, :] = rowsum(transpose(rowsum(a[:, :])))[0, 0]
    }"""
    on_both(session, source, 1, a, b, *out, extents=[5, 7, 3])
    expected = a @ b.T, np.outer(a.max(1), 2 * b.sum(1)), abs(a) @ b.T @ b[:, :3], a.sum()
    for got, wanted in zip(out, expected, strict=True):
        assert_allclose(got, wanted, atol=1e-5)


def test_narrow_types_round_and_wrap(session):
    rng = np.random.default_rng(0)
    wide = np.float32(
        [
            *SPECIAL,
            65519,
            65520,
            2**-25,
            1.5 * 2**-24,
            *rng.normal(size=18) * 10.0 ** rng.integers(-8, 5, 18),
        ]
    )
    n = len(wide)
    halves, small = floats(n).astype(np.float16), rng.integers(-128, 128, n, dtype=np.int8)
    narrowed, squares = np.zeros((2, n), np.float16)
    wrapped, whole, flags = np.zeros(n, np.int8), np.zeros(n, np.int32), np.zeros(n, bool)
    source = """
    @launch(32)
    kernel k(wide: tensor<f32>[N], h: tensor<f16>[N], b: tensor<i8>[N], narrowed: tensor<f16>[N],
             squares: tensor<f16>[N], wrapped: tensor<i8>[N], whole: tensor<i32>[N],
             flags: tensor<bool>[N]) {
      let at = 5 * ctx.block.x
      narrowed[at :+ 5] = wide[at :+ 5]
      squares[at :+ 5] = h[at :+ 5] * h[at :+ 5] + b[at :+ 5]
      wrapped[at :+ 5] = b[at :+ 5] * b[at :+ 5] / i8(3)
      whole[at :+ 5] = i32(wide[at :+ 5])
      flags[at :+ 5] = where(b[at :+ 5] > 0 && !flags[at :+ 5], true, false)
      wide[at :+ 5] = narrowed[at :+ 5]
    }"""
    given = wide.copy()
    on_both(
        session,
        source,
        8,
        wide,
        halves,
        small,
        narrowed,
        squares,
        wrapped,
        whole,
        flags,
        extents=[n],
    )
    with np.errstate(over="ignore"):
        assert_array_equal(narrowed, given.astype(np.float16))
    assert_array_equal(wide, narrowed)
    assert_array_equal(squares, halves * halves + small)
    assert_array_equal(wrapped, np.trunc(small * small / 3))
    assert_array_equal(whole, np.trunc(np.nan_to_num(np.float64(given)).clip(-(2**31), 2**31 - 1)))
    assert_array_equal(flags, small > 0)


def test_float32_arrays_stand_for_bf16(session):
    x, out = np.float32([1 + 2**-8, 1 + 3 * 2**-8, 3.14159]), np.float32([0, 0, 0, 1.2345])
    kernel = cta.compile("""
    kernel k(x: tensor<bf16>[3], out: tensor<bf16>[4], a: bf16) {
      out[0 :+ 3] = x[:] * a + f16(0.0)
    }""")
    kernel.launch(session, 1, x, out, 2.001)
    assert_array_equal(out, np.float32([2, 2 + 2**-5, 6.28125, 1.2345]))
    assemble(kernel.ptx)


def test_functions_against_numpy(session):
    exact = {
        "abs(a)": np.abs,
        "floor(a)": np.floor,
        "ceil(a)": np.ceil,
        "round(a)": np.rint,
        "sqrt(a)": np.sqrt,
        "a - b": np.subtract,
        "a * b": np.multiply,
        "a / b": np.divide,
        "a % b": np.fmod,
        "tmax(a, b)": np.fmax,
        "min(a, b)": np.fmin,
    }
    approximate = {
        "exp(a)": np.exp,
        "log(a)": np.log,
        "rsqrt(a)": lambda a: 1 / np.sqrt(a),
        "tanh(a)": np.tanh,
        "sin(c)": np.sin,
        "cos(c)": np.cos,
        "pow(a, b)": np.power,
    }
    functions = exact | approximate
    rng = np.random.default_rng(0)
    spread = rng.normal(size=(2, 300)) * 10.0 ** rng.uniform(-3, 2, (2, 300))
    any_bits = rng.integers(0, 2**32, (2, 115), np.uint32).view(np.float32)
    a, b = np.hstack(
        [np.reshape(np.meshgrid(SPECIAL, SPECIAL), (2, -1)), np.float32(spread), any_bits]
    )
    operands = {"a": a, "b": b, "c": np.clip(a, -1e9, 1e9)}
    out = poison(len(functions), len(a))
    lines = [f"let {name} = x[{row}, 64 * ctx.block.x :+ 64]" for row, name in enumerate(operands)]
    lines += [f"out[{row}, 64 * ctx.block.x :+ 64] = {text}" for row, text in enumerate(functions)]
    heading = "@launch(32) kernel k(x: tensor<f32>[3, N], out: tensor<f32>[F, N]) {"
    source = "\n".join([heading, *lines, "}"])
    on_both(session, source, 10, np.stack([*operands.values()]), out, extents=out.shape[::-1])
    for got, (text, function) in zip(out, functions.items(), strict=True):
        words = text.replace("(", " ").replace(")", " ").replace(",", " ").split()
        with np.errstate(all="ignore"):
            expected = np.float32(
                function(*(np.float64(operands[w]) for w in words if w in operands))
            )
        assert_allclose(
            got, expected, 0 if text in exact else 4e-7, 0 if text in exact else 2e-45, err_msg=text
        )


def test_an_uninitialised_tile_shows_in_the_result(session):
    out = np.zeros(4, np.float32)
    source = "kernel k(out: tensor<f32>[4]) { var t: tile<f32>[4]; t[0 :+ 3] = 1; out[:] = t }"
    cta.compile(source).launch(session, 1, out)
    assert_array_equal(out, [1, 1, 1, np.nan])


def test_tiles_that_are_not_alive_together_share_memory(session):
    out = poison(2)
    source = """
    kernel k(out: tensor<f32>[2]) {
      var a: tile<f32>[12288] = f32(iota(0))
      out[0] = a[12287]
      var b: tile<f32>[96, 128] = 2
      out[1] = b[95, 127]
    }"""
    on_both(session, source, 1, out)
    assert out.tolist() == [12287, 2]


def test_a_long_sum_compiles(session):
    out, terms = poison(3), " + ".join(["x[:]"] * 190)
    on_both(
        session,
        f"kernel k(x: tensor<f32>[3], out: tensor<f32>[3]) {{ out[:] = {terms} }}",
        1,
        np.float32([1, 2, 3]),
        out,
    )
    assert out.tolist() == [190, 380, 570]


def test_attributes():
    with pytest.warns(UserWarning, match=r"kernel:3:5: note: @pipeline is unknown"):
        kernel = cta.compile(
            """@autotune(A in [8, 50], B in [4, 4], C in [9, 2], D in [1, 2, 7])
    @launch(T) @autotune(T in [64, 128])
    @pipeline(depth = 2)
    kernel k() {}""",
            C=100,
        )
    assert kernel.candidates == {
        "A": (8, 16, 32, 50),
        "B": (4, 4),
        "C": (9, 2),
        "D": (1, 2, 7),
        "T": (64, 128),
    }
    assert kernel.constants == {"A": 8, "B": 4, "C": 100, "D": 1, "T": 64}
    assert kernel.with_constants(T=96).threads == 96


def test_the_form_and_the_cpp_can_be_printed():
    kernel = cta.compile(
        "kernel k(x: tensor<f16>[N]) {\n"
        "  while x[0] < 9 { x[1 : 5] *= 2 } // ends in a backslash \\\n"
        "}"
    )
    assert "x[1 :+ 4] = (x[1 :+ 4] * f16(2)) as tile<f16>[4]" in kernel.form
    assert "// line 2: while x[0] < 9 { x[1 : 5] *= 2 }\n" in kernel.cpp


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(tmp_path, encoding):
    text = "// café\nkernel k(x: tensor<f32>[N]) {\n\tx[0] = 1\n\tx[1] = 2\n}"
    (tmp_path / "k.ph").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert cta.compile(tmp_path / "k.ph").form == cta.compile(text).form
