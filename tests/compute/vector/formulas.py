"""What the operations are meant to give, for those that ttsim refuses or gives only nearly."""

import math

import numpy as np

erf, erfc, lgamma = (np.vectorize(one) for one in (math.erf, math.erfc, math.lgamma))
_IN_NUMPY = "exp2 expm1 cbrt sin cos tan atan sinh cosh asinh asin acos atanh log1p acosh"
SEVEN_TENTHS = np.float32(0.7).item()


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softplus(x):
    return np.logaddexp(0, x)


def bessel(order, x):
    """By its integral, which the trapezoid rule gives almost exactly."""
    angles = (np.arange(64) + 0.5) * np.pi / 64
    return (np.exp(np.multiply.outer(x, np.cos(angles))) * np.cos(order * angles)).mean(-1)


def digamma(x):
    step = 1e-5
    return (lgamma(x + 1 + step) - lgamma(x + 1 - step)) / (2 * step) - 1 / x


def tetragamma(x):
    terms = 2000
    return -2 * (np.add.outer(x, np.arange(terms)) ** -3.0).sum(-1) - (x + terms - 0.5) ** -2


def erf_inverse(y):
    x = np.zeros_like(y)
    for _ in range(30):
        x -= (erf(x) - y) * np.exp(x * x) * math.sqrt(math.pi) / 2
    return x


def next_after(x, y, step):
    words = x.astype(np.float32).view(np.int32) + step * (np.sign(y - x) * np.sign(x)).astype("i4")
    return words.view(np.float32)


def gelu_by_tanh(x):
    return x * sigmoid(2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))


def elu(x, alpha):
    return np.where(x < 0, alpha * np.expm1(x), x)


def truncated_ratio(i, j):
    return np.trunc(i / j)


# By the name of a case in cases.py, up to its template arguments. Each takes its first operands.
FORMULAS = {
    "prelu": lambda x: np.where(x < 0, SEVEN_TENTHS * x, x),
    "nextafter_binary": lambda x, y: next_after(x, y, 1),
    "nextafter_bf16_binary": lambda x, y: next_after(x, y, 1 << 16),
    "addcdiv": lambda x, y, z: x + SEVEN_TENTHS * y / z,
    "fmod_binary": np.fmod,
    "remainder_binary": lambda x, y: x % y,
    "fmod": lambda x: np.fmod(x, SEVEN_TENTHS),
    "remainder": lambda x: x % -SEVEN_TENTHS,
    "rdiv": lambda x: SEVEN_TENTHS / x,
    "softsign": lambda x: x / (1 + abs(x)),
    **{name: getattr(np, name) for name in _IN_NUMPY.split()},
    "erf": lambda x: erf(x),
    "erfc": lambda x: erfc(x.clip(-5, 5)),
    "erfinv": erf_inverse,
    "i0": lambda x: bessel(0, x),
    "i1": lambda x: bessel(1, x),
    "digamma": digamma,
    "polygamma": tetragamma,
    "log_with_base": np.log10,
    "log_with_base<false, true>": np.log2,
    "power": lambda x: x ** np.float32(1.7).item(),
    "rpow": lambda x: np.float32(1.7).item() ** x,
    "power_binary": lambda x, y: np.where((x == 0) & (y < 0), np.nan, x**y),
    "atan2_binary": np.atan2,
    "logaddexp_binary": np.logaddexp,
    "logaddexp2_binary": np.logaddexp2,
    "xlogy_binary": lambda x, y: x * np.log(y),
    "lgamma_stirling": lambda x: lgamma(np.where(x < 0.5, 1 - x, x)),
    "lgamma_stirling_float": lambda x: lgamma(abs(x) + 0.5),
    "gelu_tanh": gelu_by_tanh,
    "gelu_derivative": lambda x: (
        erfc(-x / math.sqrt(2)) / 2 + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi)
    ),
    "tanh_derivative": lambda x: np.cosh(x) ** -2,
    "tanhshrink": lambda x: x - np.tanh(x),
    "mish": lambda x: x * np.tanh(softplus(x)),
    "elu": lambda x: elu(x, SEVEN_TENTHS),
    "celu": lambda x: 2 * elu(x / 2, 1),
    "selu": lambda x: 1.05 * elu(x, 0.8),
    "xielu": lambda x: x / 2 + np.where(x > 0, 1.05 * x * x, 0.8 * (np.expm1(x) - x)),
    "softcap": lambda x: 2 * np.tanh(x / 2),
    "softplus": lambda x: softplus(2 * x) / 2,
    "logsigmoid": lambda x: -softplus(-x),
    "snake_beta": lambda x, y, z: x + np.sin(x * y) ** 2 / z,
    "clamped_silu_glu": lambda x, y: x.clip(None, 10) * sigmoid(x.clip(None, 10)) * y.clip(-10, 10),
    "situ_glu": lambda x, y: 100 * np.tanh(x / 4) * sigmoid(x) * np.tanh(y / 25),
    "normalize_by_scalars": lambda x, y, z: (x - y[0, 0]) * z[0, 0],
    "div_int32": lambda i, j: i / j,
    "div_int32_floor": lambda i, j: i // j,
    "div_int32_trunc": truncated_ratio,
    "fmod_int32": np.fmod,
    "remainder_int32": lambda i, j: i % j,
    "remainder_uint32": lambda i, j: i % j,
    "remainder_tile_uint32": lambda i: i % 1000,
    "rdiv<RoundingMode::Floor>": lambda x: np.floor(7 / x),
}
