"""Lines of SFPI whose results on ttsim record_ttsim.py records. Each makes one tile of a batch.

They have the floats `a`, `b` and `c`, or the same bits as the integers `m` and `n`, and set `r`.
None tests `x < 0` or `x < 1`, because ttsim refuses the instruction that SFPI 7.87.0 makes of that.
"""

import numpy as np

from support import sfpi

_NEAREST = "RoundMode::Nearest"
_BOTH = {
    "sum": "r = a + b",
    "product": "r = a * b",
    "multiply-add": "r = a * b + c",
    "copy": "r = a",
    "branches": "v_if(a <= 0) { r = b; } v_elseif(a < 2 && b > c) { r = -a; }"
    " v_else { r *= 3; } v_endif",
    "store in a branch": "dst_reg[0] = b; v_if(a >= c) { dst_reg[0] = c; } v_endif; r = dst_reg[0]",
    "clamp": "r = clamp(a, -1.5f, 2.0f)",
}
_NARROW = {"to bfloat16": f"dst_reg[0] = convert<vFloat16b>(a * b, {_NEAREST}); r = dst_reg[0]"}


def _truths(*conditions):
    """A bit for each."""
    tests = (f"v_if({one}) {{ k |= {1 << bit}; }} v_endif;" for bit, one in enumerate(conditions))
    return f"vInt k = 0; {' '.join(tests)} r = as<vFloat>(k)"


def _bits(expression):
    return f"r = as<vFloat>({expression})"


def _converted(to):
    return f"as<vUInt>(convert<{to}>(a * 90.0f, {_NEAREST}))"


_ORDERS = ("<", "<=", ">", ">=", "==", "!=")
_KINDS = ("nan", "finite", "normal", "subnormal", "zero", "inf", "pos", "neg")
_WIDE = {
    "cancelling": "vFloat p = a * b; dst_reg[0] = p; p = dst_reg[0]; r = a * b - p",
    "product used twice": "vFloat p = a * b; r = (p + c) * p",
    "two products": "r = a * b - c * a",
    "negated": "r = -(a * b) * -(c + b)",
    "negated multiply-add": "r = -(a * b + c)",
    "assigned in a branch": "v_if(c > 0) { r *= b; r += c; } v_endif",
    "product before a branch": "vFloat p = a * b; v_if(c > 0) { r = p + c; } v_endif",
    "times one": "r = a * 1.0f",
    "polynomial": "r = polynomial(a, 1.1f, -0.7f, 0.3f)",
    "16-bit constants": "r = a * sFloat16b(0.863f) + sFloat16a(0x3c02)",
    "own constants": "vConstFloatPrgm1 = 0.3f; vConstIntPrgm2 = 77;"
    + _bits("as<vInt>(a * vConstFloatPrgm1) + vInt(vConstIntPrgm2) + vInt(vConstTileId)"),
    "comparing floats": _truths(*(f"a {sign} {other}" for other in ("b", 0.5) for sign in _ORDERS)),
    "comparing with zero": _truths("a > 0", "a <= 0", "a == 0", "a != 0"),
    "comparing integers": _truths(*(f"m {sign} {other}" for other in ("n", 5) for sign in _ORDERS)),
    "comparing unsigned": _truths(*(f"as<vUInt>(m) {sign} as<vUInt>(n)" for sign in _ORDERS)),
    "logic": _truths(
        "a <= 0 || b <= 0", "!(a < 1.5f && b > 0)", "(a <= 0 || b <= 0) && !(a < b)", "m & 4"
    ),
    "kinds": _truths(*(f"is_{kind}(a)" for kind in _KINDS)),
    "narrowing": "v_block; for (int k = 0; k < 3; ++k) { v_and(r < 4); r *= 2; } v_endblock",
    "nested": "v_if(a <= 0) { v_if(b <= 0) { r = b; } v_else { r = c; } v_endif; r -= 1; } v_endif",
    "abs": _bits("as<vUInt>(abs(a)) ^ vUInt(abs(n))"),
    "signs": _bits("as<vInt>(copysgn(a, b)) + as<vInt>(setsgn(c, 1)) + vInt(exsgn(b))"),
    "taking apart": _bits("(exexp(a) << 24) + exman(b, MantissaMode::WithUnitBit) + exman(a)"),
    "putting together": "r = setman(setexp(a, n), as<vUInt>(c))",
    "copying parts": "r = copyman(copyexp(a, b), c)",
    "addexp": "r = addexp(a, -70)",
    "ldexp": "r = ldexp(a, (n & 63) - 32)",
    "bitwise": _bits("((~m & n) | 0x1234) ^ (m - n + 100000)"),
    "shifts": _bits("(m >> 5) + (n << 3) + vInt(as<vUInt>(m) >> 9) + shft(m, (n & 63) - 32)"),
    "leading zeros": _bits("lz(as<vUInt>(m) >> as<vUInt>(n & 31))"),
    "fractions": _bits("fractional_mul(a, b) ^ fractional_mul(a, c, FractionalHalf::High) << 9"),
    "min and max": "auto [x, y] = min_max(a, b, 0xc); r = max(x, c) - min(y, 0.5f)",
    "unsigned bounds": _bits("clamp(as<vUInt>(m), 0x3f000000u, 0xc0000000u)"),
    "swap": "v_if(c <= 0) { swap(a, b); } v_endif; r = a - b",
    "reciprocal": "r = approx_recip(a)",
    "to bfloat16": f"r = convert<vFloat16b>(a, {_NEAREST})",
    "to 16 bits": _bits(f"{_converted('vUInt16')} << 15 ^ {_converted('vSMag16')}"),
    "to 8 bits": _bits(f"{_converted('vUInt8')} << 8 | {_converted('vSMag8')}"),
    "from integers": f"r = convert<vFloat>(m >> as<vUInt>(n & 15), {_NEAREST})",
    "sign and magnitude": _bits("convert<vInt>(as<vSMag>(m)) ^ as<vInt>(convert<vSMag>(n))"),
    "across lanes": _bits("vInt(subvec_shflror1(m)) ^ vInt(subvec_shflshr1(n))"),
    "transposed": "vFloat d = 2; subvec_transp(a, b, c, d); r = a + b * c - d",
    "table of three": "r = lut(a, vLut8si(0.9f, 0.1f), vLut8si(0.3f, -0.4f), vLut8si(0.0f, 1.0f))",
    "table of six": """r = lut(a, vLut16ss(0.9f, 0.6f), vLut16ii(0.0f, 0.2f), vLut16ss(0.3f, 0.1f),
        vLut16ii(0.5f, 0.7f), vLut16ss(0.04f, -3.0f), vLut16ii(0.9f, 1.0f), LutSign::Update)""",
}
# As uint32, every bit goes to dest and comes back.
BATCHES = {
    "sfpi, dest 16": ("bfloat16", _BOTH | _NARROW),
    "sfpi, dest 32": ("uint32", _BOTH | _WIDE),
}

_LOADS = """[[maybe_unused]] vFloat a = dst_reg[0], b = dst_reg[32], c = dst_reg[64], r = a;
[[maybe_unused]] vInt m = as<vInt>(a), n = as<vInt>(b);"""


def kernel_of(name):
    """Its functions, and the calls that choose one for each tile."""
    format, lines = BATCHES[name]
    functions, calls = [], []
    for tile, (case, line) in enumerate(lines.items()):
        # A float's store would hide denormals, so only one case tries that.
        stored = "as<vUInt>(r)" if format == "uint32" and case != "copy" else "r"
        functions.append(sfpi.face(f"{_LOADS}\n{line};\ndst_reg[0] = {stored};", f"face{tile}"))
        calls.append(f"if (tile == {tile}) {{ {sfpi.CALL.replace('face', f'face{tile}')} }}")
    return "".join(functions), "\n".join(calls)


def result_of(core, name, awkward):
    """Each input has four rows of each of the tiles that `awkward` makes."""
    format, lines = BATCHES[name]
    values = np.stack([awkward("float32", operand)[:, :4].reshape(32, 32) for operand in "abc"])
    if format == "uint32":
        values = values.view(np.uint32)
    functions, calls = kernel_of(name)
    return sfpi.run(core, functions, values, calls, len(lines), format)
