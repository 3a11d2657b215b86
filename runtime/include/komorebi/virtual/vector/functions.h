// Rows of operations.h: powers, logarithms, trigonometry and special functions.

// clang-format off
// The fast exp is not arithmetic: its result may be any bit pattern. Its init gives its scale.
KM_VECTOR_OPERATION(kExp, 1, kVectorFunction, "exp_tile_init", "exp",
    approximate ? moved(as_word(exp_approximate(as_float(a), given_or_one())))
    : wide      ? away(function::exp(x * s))
                : away(exp_for_bfloat16(x * s)))
KM_VECTOR_OPERATION(kUnclampedExp, 1, kVectorTable, "exp_tile_init without clamping", "bare exp",
    moved(as_word(exp_unclamped(x, given_or_one()))))
KM_VECTOR_OPERATION(kExp2, 1, kVectorFunction, "exp2_tile_init", "exp2",
    away(wide ? std::exp2(dx) : exp2_for_bfloat16(x + 127, kPowerAtZero)))
KM_VECTOR_OPERATION(kExpm1, 1, kVectorCompound, "expm1_tile_init", "expm1", away(std::expm1(dx)))
KM_VECTOR_OPERATION(kLog, 1, kVectorFunction, "log_tile_init", "log", away(std::log(dx)))
KM_VECTOR_OPERATION(kLogWithBase, 1, kVectorFunction, "log_with_base_tile_init", "log",
    away(variant ? std::log2(dx) : std::log(dx) * s))
KM_VECTOR_OPERATION(kLog1p, 1, kVectorCompound, "log1p_tile_init", "log", away(std::log1p(dx)))
KM_VECTOR_OPERATION(kXLogY, 2, kVectorCompound, "xlogy_binary_tile_init", "xlogy",
    cut(times(as_float(cut(std::log(double{y}))), x)))
KM_VECTOR_OPERATION(kLogAddExp, 2, kVectorLong, "logaddexp_binary_tile_init", "logaddexp",
    away(log_add_exp(x, y)))
KM_VECTOR_OPERATION(kLogAddExp2, 2, kVectorLong, "logaddexp2_binary_tile_init", "logaddexp",
    away(log_add_exp(x * std::numbers::ln2, y * std::numbers::ln2) / std::numbers::ln2))

KM_VECTOR_OPERATION(kRecip, 1, kVectorFunction, "recip_tile_init", "recip",
    approximate ? cut(recip_approximate(x)) : away(recip(x)))
KM_VECTOR_OPERATION(kSqrt, 1, kVectorFunction, "sqrt_tile_init", "root",
    away(approximate ? sqrt_approximate(x) : std::sqrt(x)))
KM_VECTOR_OPERATION(kRsqrt, 1, kVectorFunction, "rsqrt_tile_init", "root",
    away(approximate ? rsqrt_approximate(x) : 1 / std::sqrt(dx)))
KM_VECTOR_OPERATION(kCbrt, 1, kVectorFunction, "cbrt_tile_init", "cbrt", away(std::cbrt(dx)))
KM_VECTOR_OPERATION(kPowerScalar, 1, kVectorLong, "power_tile_init", "power of a scalar",
    away(x == 0 && s < 0 ? NAN : std::pow(dx, s)))
KM_VECTOR_OPERATION(kScalarToThePower, 1, kVectorLong, "rpow_tile_init", "power",
    away(std::pow(s, dx)))
KM_VECTOR_OPERATION(kPower, 2, kVectorLong, "power_binary_tile_init", "power",
    away(!wide && x == 0 && y < 0 ? NAN : std::pow(dx, y)))

KM_VECTOR_OPERATION(kSin, 1, kVectorCompound, "sin_tile_init", "sin", away(std::sin(dx)))
KM_VECTOR_OPERATION(kCos, 1, kVectorCompound, "cos_tile_init", "cos", away(std::cos(dx)))
KM_VECTOR_OPERATION(kTan, 1, kVectorLong, "tan_tile_init", "tan", away(std::tan(dx)))
KM_VECTOR_OPERATION(kAsin, 1, kVectorLong, "asin_tile_init", "asin", away(std::asin(dx)))
KM_VECTOR_OPERATION(kAcos, 1, kVectorLong, "acos_tile_init", "asin", away(std::acos(dx)))
KM_VECTOR_OPERATION(kAtan, 1, kVectorCompound, "atan_tile_init", "atan", away(std::atan(dx)))
KM_VECTOR_OPERATION(kAtan2, 2, kVectorLong, "atan2_binary_tile_init", "quotient",
    away(std::atan2(dx, y)))
KM_VECTOR_OPERATION(kSinh, 1, kVectorLong, "sinh_tile_init", "sinh", away(std::sinh(dx)))
KM_VECTOR_OPERATION(kCosh, 1, kVectorCompound, "cosh_tile_init", "cosh", away(std::cosh(dx)))
KM_VECTOR_OPERATION(kTanh, 1, kVectorFunction, "tanh_tile_init", "tanh",
    approximate ? cut(tanh_approximate(x)) : away(std::tanh(dx)))
KM_VECTOR_OPERATION(kAsinh, 1, kVectorLong, "asinh_tile_init", "asinh", away(std::asinh(dx)))
KM_VECTOR_OPERATION(kAcosh, 1, kVectorLong, "acosh_tile_init", "asinh", away(std::acosh(dx)))
KM_VECTOR_OPERATION(kAtanh, 1, kVectorLong, "atanh_tile_init", "atanh", away(std::atanh(dx)))

KM_VECTOR_OPERATION(kErf, 1, kVectorCompound, "erf_tile_init", "erf", cut(std::erf(dx)))
KM_VECTOR_OPERATION(kErfc, 1, kVectorLong, "erfc_tile_init", "",
    cut(std::erfc(std::clamp(dx, -5.0, 5.0))))
KM_VECTOR_OPERATION(kErfinv, 1, kVectorLong, "erfinv_tile_init", "erfinv", cut(erf_inverse(x)))
KM_VECTOR_OPERATION(kI0, 1, kVectorCompound, "i0_tile_init", "", cut(bessel(0, x, 12)))
KM_VECTOR_OPERATION(kI1, 1, kVectorLong, "i1_tile_init", "quotient",
    away(bessel(1, std::clamp(x, -88.5f, 88.5f), 100)))
KM_VECTOR_OPERATION(kDigamma, 1, kVectorLong, "digamma_tile_init", "quotient",
    cut(polygamma(0, x)))
KM_VECTOR_OPERATION(kPolygamma, 1, kVectorLong, "polygamma_tile_init", "quotient",
    away(t * polygamma(s, x)))
// The parts of lgamma. Below 1/2 they work on 1 - x, and the last reflects the result.
KM_VECTOR_OPERATION(kLgammaStirling, 1, kVectorLong, "lgamma_stirling_tile_init", "quotient",
    away(std::lgamma(x < 0.5f ? 1 - dx : dx)))
KM_VECTOR_OPERATION(kLgammaFromLog, 2, kVectorLong, "lgamma_stirling_float_tile_init", "quotient",
    cut(lgamma_from_log(x < 0.5f ? 1 - x : x, y)))
KM_VECTOR_OPERATION(kLgammaReflected, 3, kVectorShort, "lgamma_adjusted_tile_init", "",
    away(wide && std::isinf(z) ? INFINITY : is_below(c, as_word(0.5f)) ? kLogOfPi - y - x : x))
// clang-format on
