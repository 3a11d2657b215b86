"""Sources and launches that are refused before anything runs."""

import numpy as np
import pytest

import komorebi as km
from komorebi import cta
from support.cta import example, floats

HEADING = "kernel k(x: tensor<f32>[N], m: tensor<f32>[N, 8], n: i32) {\n  var t = m[0 :+ 4, :]\n"

# § marks where the caret belongs.
BODIES = {
    "let a = §* 2": "expected a value, but found `*`",
    "let a = 1 §2": "expected an operator or",
    "let a = 1\n§+ 2": "expected a statement",
    "let a = 1 §$": "'$' is not part of the language",
    "let §ctx = 1": "`ctx` is reserved",
    "let §fn = 1": "`fn` is reserved",
    "if true { }\n§else { }": "same line",
    "let a = §ctx.block": "`ctx.block` is not a value",
    "let a = §ctx": "`ctx` is not a value",
    "let base = 1; let a = §bsae": "`bsae` is not declared. Did you mean `base`?",
    "if true { let a = 1 }; x[0] = §a": "not declared",
    "let §t = 1": "already declared",
    "let a = 1; §a = 2": "cannot be assigned again",
    "§N = 2": "is a tensor's extent",
    "for i in range(0, 2) { §i = 1 }": "a loop's counter",
    "let v = x[0 :+ 4]; §v = 1.0": "is a view",
    "let a = §x + 1": "needs subscripts",
    "x§[0, 0] = 1": "has 1 axis",
    "x[§0.5] = 1": "must be an integer",
    "x[§4 : 4] = 1": "at least 1, not 0",
    "n§[0] = 1": "takes no subscripts",
    "t = t §+ m[0 :+ 5, :]": "[4, 8] and [5, 8] do not match",
    "t = t §+ x[0 :+ 8]": "[4, 8] and [8] do not match",
    "t = §transpose(t)": "[8, 4] does not fit [4, 8]",
    "x[0] = §t": "a scalar is needed",
    "t = §dot(t, t)": "[m, k] and [k, n]",
    "t = §rowsum(x[0 :+ 4])": "two axes",
    "var a = §x[0 : n]": "known at compile time",
    "var a: tile<f32>[§N]": "whole number or an @autotune constant",
    "var a: §tensor<f32>[4]": "can only be a parameter",
    "var a: §f64 = 1": "f64 is not supported",
    "var a = §iota(0)": "no shape of its own",
    "t = §iota(2)": "no axis 2",
    "var a = 1; a = §0.5": "drops the fraction",
    "let a = 1 §+ true": "bool does not convert",
    "let a = §f32(true)": "bool does not convert",
    "if §n { }": "must be a scalar bool",
    "let a = t §< 1": "only in the condition of `where`",
    "t = 1 + §where(t < 1, t, 0)": "whole right-hand side",
    "t = §expp(t)": "Did you mean `exp`?",
    "t = §max(t)": "takes 2 arguments, not 1",
    "let a = n §/ 0": "divides an integer by zero",
    "for i in range(0, 4, §0) { }": "step must be at least 1",
    "§break": "outside any loop",
    "let a = §2147483648": "too large",
    "var a: §tile<f32>[12289]": "49,156 bytes",
    "var a: §tile<f32>[2000000000, 2000000000]": "48 KB",
    "var a = x[0 :+ 8192]\n§var b = a * 2": "the tiles alive here take 65,536 bytes",
    "var a = x[0 :+ 8192]\nwhile n > 0 { a += 1\n§var b = x[0 :+ 8192] }": "alive here",
    "§x[0 :+ 1000000000] = 1": "use smaller slices",
    f"let a = {'(' * 63}§{'(' * 5000}": "nested more than 64 deep",
    f"let a = §{'9' * 5000}": "longer than 100",
}
SOURCES = {
    "§": "there is no kernel",
    "kernel k() {§": "found the end of the source",
    "kernel k(t: §tile<f32>[4]) {}": "cannot be a parameter",
    "kernel k(t: tensor<§float>[4]) {}": "not a type",
    "kernel k(N: i32, t: tensor<f32>[§N]) {}": "already declared",
    "kernel a() {}\nkernel §b() {}": "a second kernel",
    "@launch(§48) kernel k() {}": "a multiple of 32",
    "@launch(32, §0) kernel k() {}": "min_blocks must be positive",
    "@launch(32, 1, §256) kernel k() {}": "from 16 to 255",
    "@aligned(§M = 4) kernel k(x: tensor<f32>[N]) {}": "no tensor has a dimension",
    "@aligned(N = §0) kernel k(x: tensor<f32>[N]) {}": "must be positive",
    "@autotune(§B = 4) kernel k() {}": "NAME in",
}
CASES = {**{f"{HEADING}{body}\n}}": says for body, says in BODIES.items()}, **SOURCES}


@pytest.mark.parametrize(("marked", "says"), CASES.items(), ids=CASES.values())
def test_an_error_has_its_line_column_and_caret(marked, says):
    above = marked.partition("§")[0].split("\n")
    line, column = len(above), len(above[-1]) + 1
    with pytest.raises(cta.CompileError) as caught:
        cta.compile(marked.replace("§", ""))
    heading, quoted, caret = str(caught.value).split("\n")
    assert heading.startswith(f"kernel:{line}:{column}: error: ")
    assert says in heading
    assert (caught.value.line, caught.value.column) == (line, column)
    assert marked.partition("§")[2].startswith(quoted[caret.index("^") :])


@pytest.mark.parametrize(
    "body",
    [
        "let a = " + "-" * 9000 + "1",
        "let a = 1" + "+1" * 5000,
        "if true {} else " * 3000 + "{}",
        "n;" * 10**6,
        ";" * 50_000,
    ],
    ids=len,
)
def test_absurd_sources_are_refused(body):
    with pytest.raises(km.ProgramError, match=r"more than|longer than"):
        cta.compile(f"kernel k() {{ {body} }}")


def test_an_override_must_be_a_declared_whole_number():
    with pytest.raises(cta.CompileError, match=r"`BLOCK` is not .* declares SPAN"):
        example("saxpy", BLOCK=4)
    with pytest.raises(ValueError, match="SPAN must be a whole number"):
        example("saxpy", SPAN=2.5)
    with pytest.raises(cta.CompileError, match=r"saxpy\.ph:4:7: .* not 0"):
        example("saxpy", SPAN=0)


X, Y = floats(2, 8)


@pytest.mark.parametrize(
    ("grid", "arguments", "says"),
    [
        (1, (X, Y, np.zeros(8), 1), "`out` is a tensor<f32>[N], but the array is float64"),
        (1, (X, Y, [0.0] * 8, 1), "needs a numpy array"),
        (1, (X, Y, floats(9), 1), "N is 8 in `x` but 9 in `out`"),
        (1, (X, Y, floats(2, 4), 1), "has the shape (2, 4)"),
        (1, (X[:0], Y[:0], X[:0], 1), "from one element"),
        (1, (X, Y, np.broadcast_to(np.float32(0), 8), 1), "read-only"),
        (1, (X, Y, X[::-1], 1), "overlap"),
        (1, (X, Y, floats(8), "2"), "`a` is a scalar f32"),
        (1, (X, Y, floats(8)), "takes 4 arguments, not 3"),
        (0, (), "x count must be a whole number of at least 1"),
        (2.0, (), "not 2.0"),
        ((1, 1, 1, 1), (), "one to three counts"),
        ((10**6, 10**6), (), "too large"),
    ],
)
def test_a_launch_that_does_not_suit_the_kernel(session, grid, arguments, says):
    with pytest.raises(ValueError) as caught:  # noqa: PT011, the text is checked below
        example("saxpy").launch(session, grid, *arguments)
    assert says in str(caught.value)


def test_promises_and_fixed_sizes_are_checked(session):
    kernel = cta.compile(
        "@autotune(B in [4]) @aligned(N = B) kernel k(x: tensor<f32>[N, B], n: i8) {}"
    )
    with pytest.raises(cta.LaunchError, match="multiple of 4, but N is 6"):
        kernel.launch(session, 1, floats(6, 4), 1)
    with pytest.raises(cta.LaunchError, match=r"\[N, 4\], but the array has the shape \(8, 5\)"):
        kernel.launch(session, 1, floats(8, 5), 1)
    with pytest.raises(cta.LaunchError, match="from -128 to 127, not 128"):
        kernel.launch(session, 1, floats(8, 4), 128)
    with pytest.raises(ValueError, match="from 0 to 1, not 2"):
        kernel.launch(session, (1, 2), floats(8, 4), 1, slices=[2])
    with pytest.raises(cta.LaunchError, match="more than once"):
        kernel.launch(session, (1, 2), floats(8, 4), 1, slices=[1, 1])


@pytest.mark.parametrize("name", ["_", "WARP_SZ", "function_name", "inlined_at", "A7"])
def test_a_name_that_ptx_cannot_have_is_refused_only_for_a_gpu(name):
    kernel = cta.compile(f"kernel {name}(out: tensor<f32>[1]) {{ out[0] = 1.0 }}")
    with pytest.raises(km.ProgramError, match=f"cannot be called `{name}`"):
        _ = kernel.ptx
