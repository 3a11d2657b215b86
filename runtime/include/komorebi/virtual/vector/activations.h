// Rows of operations.h: the activation functions of neural networks.

// clang-format off
KM_VECTOR_OPERATION(kRelu, 1, kVectorSimple, "relu_tile_init", "",
    moved(is_nan(a) ? a : larger(a, scalar)))
KM_VECTOR_OPERATION(kReluMax, 1, kVectorSimple, "relu_max_tile_init", "",
    moved(larger(smaller(a, scalar), 0)))
KM_VECTOR_OPERATION(kLeakyRelu, 1, kVectorSimple, "leaky_relu_tile_init", "",
    cut(x < 0 ? x * s : x))
KM_VECTOR_OPERATION(kPrelu, 1, kVectorSimple, "prelu_tile_init", "", cut(x < 0 ? times(x, s) : x))
KM_VECTOR_OPERATION(kHardtanh, 1, kVectorPair, "hardtanh_tile_init", "",
    moved(smaller(larger(a, scalar), second_scalar)))
KM_VECTOR_OPERATION(kHardsigmoid, 1, kVectorShort, "hardsigmoid_tile_init", "hardsigmoid",
    moved(within_one(partly_fused(x, 1.0f / 6, 0.5f))))
KM_VECTOR_OPERATION(kHardmish, 1, kVectorShort, "hardmish_tile_init", "",
    cut(times(x, as_float(within_one(multiply_add(x, 0.5f, 1))))))
KM_VECTOR_OPERATION(kHardshrink, 1, kVectorPair, "hardshrink_tile_init", "",
    is_below(scalar, a & ~kSignBit) ? a : 0)
KM_VECTOR_OPERATION(kSoftshrink, 1, kVectorShort, "softshrink_tile_init", "",
    cut(is_below(scalar, a) ? x - s : is_below(a, scalar ^ kSignBit) ? x + s : 0))
KM_VECTOR_OPERATION(kThreshold, 1, kVectorPair, "threshold_tile_init", "",
    is_below(scalar, a) ? a : moved(second_scalar))
KM_VECTOR_OPERATION(kHeaviside, 1, kVectorPair, "heaviside_tile_init", "",
    is_zero(a) ? moved(scalar) : truth(!(a & kSignBit)))

KM_VECTOR_OPERATION(kSigmoid, 1, kVectorCompound, "sigmoid_tile_init", "quotient",
    approximate ? cut(sigmoid_approximate(x)) : away(sigmoid(x, wide)))
KM_VECTOR_OPERATION(kSilu, 1, kVectorCompound, "silu_tile_init", "quotient",
    away(x * sigmoid(x, wide)))
KM_VECTOR_OPERATION(kGelu, 1, kVectorCompound, "gelu_tile_init", "gelu",
    approximate ? cut(gelu_approximate(x)) : away(gelu(x)))
KM_VECTOR_OPERATION(kGeluTanh, 1, kVectorLong, "gelu_tanh_tile_init", "gelu tanh",
    away(gelu_by_tanh(x)))
KM_VECTOR_OPERATION(kFastGeluTanh, 1, kVectorCompound, "gelu_tanh_tile_init<true>",
    "fast gelu tanh", away(gelu_by_tanh(x)))
KM_VECTOR_OPERATION(kGeluDerivative, 1, kVectorLong, "gelu_derivative_tile_init", "quotient",
    away(gelu_derivative(x)))
KM_VECTOR_OPERATION(kTanhDerivative, 1, kVectorLong, "tanh_derivative_tile_init", "sech",
    away(std::pow(std::cosh(dx), -2)))
KM_VECTOR_OPERATION(kTanhshrink, 1, kVectorCompound, "tanhshrink_tile_init", "quotient",
    away(std::abs(x) < 1e-4f ? dx * dx * dx / 3 : dx - std::tanh(dx)))
KM_VECTOR_OPERATION(kElu, 1, kVectorCompound, "elu_tile_init", "",
    away(x >= 0 ? x : s * std::expm1(dx)))
KM_VECTOR_OPERATION(kCelu, 1, kVectorCompound, "celu_tile_init", "",
    away(x >= 0 ? x : s * std::expm1(dx * t)))
KM_VECTOR_OPERATION(kSelu, 1, kVectorCompound, "selu_tile_init", "",
    away(x >= 0 ? s * x : s * t * std::expm1(dx)))
KM_VECTOR_OPERATION(kXielu, 1, kVectorLong, "xielu_tile_init", "xielu",
    away(dx / 2 + (x > 0 ? s * dx * dx : t * (std::expm1(std::min(dx, -1e-6)) - dx))))
KM_VECTOR_OPERATION(kMish, 1, kVectorLong, "mish_tile_init", "quotient",
    away(x >= 8 ? x : x * std::tanh(std::log1p(std::exp(dx)))))
KM_VECTOR_OPERATION(kSoftsign, 1, kVectorShort, "softsign_tile_init", "quotient",
    cut(times(x, (approximate ? recip_approximate : recip)(std::abs(x) + 1))))
// `variant` is INP_FLOAT32. Without it, the curve joins its two asymptotes at 5.
KM_VECTOR_OPERATION(kSoftplus, 1, kVectorCompound, "softplus_tile_init", "",
    is_below(third_scalar, as_word(s * x)) ? a
    : !variant && std::abs(s * x) > 5      ? away(t * std::max(s * x, 0.0f))
                                           : away(t * log_add_exp(s * x, 0)))
KM_VECTOR_OPERATION(kSoftcap, 1, kVectorFunction, "softcap_tile_init", "softcap",
    away(s * std::tanh(dx * t)))
// Its second register holds exp(-x).
KM_VECTOR_OPERATION(kLogSigmoid, 2, kVectorCompound, "logsigmoid_tile_init", "",
    cut(x > 4 ? -y : x > -4 ? -log_add_exp(-x, 0) : x))
KM_VECTOR_OPERATION(kSnakeBeta, 3, kVectorCompound, "snake_beta_tile_init", "quotient",
    away(x + std::pow(std::sin(dx * y), 2) / z))
KM_VECTOR_OPERATION(kClampedSiluGlu, 2, kVectorLong, "clamped_silu_glu_tile_init", "quotient",
    away(std::min(x, 10.0f) * sigmoid(std::min(x, 10.0f), wide) * std::clamp(y, -10.0f, 10.0f)))
KM_VECTOR_OPERATION(kSituGlu, 2, kVectorLong, "situ_glu_tile_init", "softcap",
    away(4 * std::tanh(dx / 4) * sigmoid(x, wide) * 25 * std::tanh(y / 25.0)))
// clang-format on
