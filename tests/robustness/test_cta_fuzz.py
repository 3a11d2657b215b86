"""CTA source is refused at a line, or else it gives C++ and PTX, and runs to a result or report."""

import re

import numpy as np
import pytest

import komorebi as km
from komorebi import cta
from support.cta import KERNELS
from support.fuzz import rounds

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
EVERYTHING = """
@launch(64)
kernel all(n: i32, a: tensor<i32>[N, 4], b: tensor<bf16>[N]) {
  var t: tile<i32>[2, 4] = iota(0) * n
  var k = 0
  while k < 3 && !(n == 2) { k += 1; if k % 2 == 0 { continue } else if k > n { break } }
  t[0:1, :] = max(t[1:2, :], -abs(k))
  a[ctx.block.x :+ 2, :] = where(t > 1, t / n, min(t, 3))
  b[1] = bf16(sqrt(f32(a[0, 1])))
}"""
SOURCES = [EVERYTHING, *(path.read_text() for path in sorted(KERNELS.glob("*.ph")))]
TOKEN = re.compile(r"//.*|[\w.]+|:\+|[-+*/<>=!]=|&&|\|\||\n|\S")
BRACKETED = re.compile(r"\w*(?:\([^()]*\)|\[[^\[\]]*\])")
WORDS = sorted({token for source in SOURCES for token in TOKEN.findall(source)})
NUMBERS = [
    *("0", "1", "-1", "3", "33", "4096", "65536", "2147483647", "-2147483648", "2147483648"),
    *("9" * 99, "1e38", "1e39", "1e999", "1e-999", "0.0", "(1/0)", "(65536*65536)", "true"),
]
WRAPPERS = ["(%s)", "-%s", "abs(%s)", "%s[0]", "%s[0:0]", "(%s+%s)", "dot(%s,%s)", "rowsum(%s)"]


def mutated(rng, source):
    tokens = TOKEN.findall(source)
    at, form = rng.randrange(len(tokens)), rng.randrange(7)
    values = [index for index, token in enumerate(tokens) if token[0].isalnum()]
    if form == 0:
        tokens[at : at + rng.randrange(3)] = rng.choices(WORDS, k=rng.randrange(3))
    elif form == 1:
        tokens[rng.choice(values)] = rng.choice([*NUMBERS, tokens[rng.choice(values)]])
    elif form == 2:
        numbers = [index for index in values if tokens[index][0].isdigit()]
        tokens[rng.choice(numbers or values)] = rng.choice(NUMBERS)
    elif form == 3:
        at, wrapper = rng.choice(values), rng.choice(WRAPPERS)
        for _ in range(rng.choice([1, 1, 8] if wrapper.count("%") == 2 else [1, 1, 60, 190, 900])):
            tokens[at] = wrapper.replace("%s", tokens[at])
    elif form == 4 and (parts := BRACKETED.findall(source)):
        other = rng.choice([*parts, *BRACKETED.findall(rng.choice(SOURCES))])
        return source.replace(rng.choice(parts), other, 1)
    elif form == 5:
        lines = source.split("\n")
        line = rng.choice(rng.choice([lines, rng.choice(SOURCES).split("\n")]))
        lines.insert(rng.randrange(len(lines)), line)
        return "\n".join(lines)
    else:
        tokens[at] += chr(rng.choice([0, 0x85, 0x2028, 0xD800, rng.randrange(0x300)]))
    return " ".join(tokens).replace("@ ", "@")


def compiled(rng):
    source = rng.choice(SOURCES)
    for _ in range(rng.choice([1, 1, 2, 3])):
        source = mutated(rng, source)
    try:
        return cta.compile(source)
    except cta.CompileError as error:
        refusal = error
    assert refusal.line or "longer than" in str(refusal)
    return None


def texts_of(kernel):
    try:
        return kernel.form, kernel.cpp, kernel.ptx
    except cta.CompileError:  # a GPU has less room
        return kernel.form, kernel.cpp


def test_the_sources_compile_as_they_are():
    assert all(cta.compile(source).cpp for source in SOURCES)


def test_mutated_sources():
    kernels = [kernel for kernel in map(compiled, rounds(1000)) if kernel]
    assert kernels
    assert all(text for kernel in kernels for text in texts_of(kernel))


def test_mutated_sources_run():
    types = {"i32": np.int32, "f32": np.float32, "bf16": np.float32}
    for rng in rounds(4):
        while (kernel := compiled(rng)) is None:
            pass
        arguments = []
        for kind, shape in re.findall(r": (?:tensor<)?(\w+)(?:>\[(.*?)\])?", repr(kernel)):
            sizes = [min(int(size), 99) if size.isdigit() else 9 for size in shape.split(", ")]
            arguments.append(np.ones(sizes, types.get(kind)) if shape else 1)
        with km.Session(backend="virtual", log=lambda _: None) as session:
            try:
                assert kernel.launch(session, 2, *arguments, deadline=0.002).microseconds > 0
            except (km.KernelFailed, cta.LaunchError):
                continue


@pytest.mark.parametrize(
    "body",
    [
        # Written out, each of these would double with every line or level.
        "let a0 = n\n" + "".join(f"let a{i + 1} = a{i} * a{i} + a{i}\n" for i in range(200)),
        "let a0 = x[0 :+ 4]\n" + "".join(f"let a{i + 1} = a{i} + a{i}\n" for i in range(200)),
        "let a = " + "max(n, " * 60 + "n" + ")" * 60,
        "let a = " + "x[i32(" * 30 + "n" + ")]" * 30,
        "let a = " + "where(n > 0, 1.0, " * 60 + "x[0 :+ 4]" + ")" * 60,
        "let a = " + "rowsum(" * 60 + "y[0 :+ 4, 0 :+ 4]" + ")" * 60,
        "let a = " + "dot(y[0 :+ 4, 0 :+ 4], " * 60 + "y[0 :+ 4, 0 :+ 4]" + ")" * 60,
        "let a = n" + " / n" * 180,
        "let a = x[n" + " * n" * 180 + " :+ 4]",
        "".join(f"for i{i} in range(0, 2) {{" for i in range(60)) + "x[0] = 1.0" + "}" * 60,
        "if n > 0 {} else " * 180 + "{}",
        "var t: tile<f32>[2147483647, 2147483647] = 0.0",
        "x[0 :+ 2147483647] = 1.0",
    ],
    ids=range(13),
)
def test_deep_or_huge_sources_stay_small(body):
    source = f"kernel k(n: i32, x: tensor<f32>[N], y: tensor<f32>[N, N]) {{ {body} }}"
    try:
        texts = texts_of(cta.compile(source))
    except cta.CompileError as error:
        texts = [str(error)]
    assert 0 < max(map(len, texts)) < 5_000_000
