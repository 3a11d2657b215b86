// Rows of operations.h: comparing floats, and choosing between them.

// clang-format off
KM_VECTOR_OPERATION(kMax, 2, kVectorPair, "binary_max_tile_init", "max", moved(larger(a, b)))
KM_VECTOR_OPERATION(kMin, 2, kVectorPair, "binary_min_tile_init", "min", moved(smaller(a, b)))
KM_VECTOR_OPERATION(kMaxScalar, 1, kVectorSimple, "unary_max_tile_init", "unary max",
    moved(larger(a, scalar)))
KM_VECTOR_OPERATION(kMinScalar, 1, kVectorSimple, "unary_min_tile_init", "unary min",
    moved(smaller(a, scalar)))
KM_VECTOR_OPERATION(kClamp, 1, kVectorShort, "clamp_tile_init", "",
    moved(smaller(larger(a, scalar), second_scalar)))

// These test bits, so -0 counts as true. `operands_used` knows what each discards.
KM_VECTOR_OPERATION(kWhere, 3, kVectorPair, "where_tile_init", "where", a ? b : c)
KM_VECTOR_OPERATION(kMask, 2, kVectorPair, "mask_tile_init", "", b ? a : scalar)

// As IEEE compares, but only a comparison with zero tells a denormal from it.
KM_VECTOR_OPERATION(kEqual, 2, kVectorShort, "eq_binary_tile_init", "", truth(x == y))
KM_VECTOR_OPERATION(kNotEqual, 2, kVectorShort, "ne_binary_tile_init", "", truth(x != y))
KM_VECTOR_OPERATION(kLess, 2, kVectorShort, "lt_binary_tile_init", "", truth(x < y))
KM_VECTOR_OPERATION(kAtMost, 2, kVectorShort, "le_binary_tile_init", "", truth(x <= y))
KM_VECTOR_OPERATION(kGreater, 2, kVectorShort, "gt_binary_tile_init", "", truth(x > y))
KM_VECTOR_OPERATION(kAtLeast, 2, kVectorShort, "ge_binary_tile_init", "", truth(x >= y))
KM_VECTOR_OPERATION(kEqualZero, 1, kVectorShort, "eqz_tile_init", "", truth(as_float(a) == 0))
KM_VECTOR_OPERATION(kNotEqualZero, 1, kVectorShort, "nez_tile_init", "", truth(as_float(a) != 0))
KM_VECTOR_OPERATION(kLessZero, 1, kVectorShort, "ltz_tile_init", "", truth(as_float(a) < 0))
KM_VECTOR_OPERATION(kAtMostZero, 1, kVectorShort, "lez_tile_init", "", truth(as_float(a) <= 0))
KM_VECTOR_OPERATION(kGreaterZero, 1, kVectorShort, "gtz_tile_init", "", truth(as_float(a) > 0))
KM_VECTOR_OPERATION(kAtLeastZero, 1, kVectorShort, "gez_tile_init", "", truth(as_float(a) >= 0))

// By the order of the bits: -0 is below 0, and a NaN lies beyond its infinity.
KM_VECTOR_OPERATION(kEqualScalar, 1, kVectorPair, "unary_eq_tile_init", "",
    truth(rank_of(a) == rank_of(scalar)))
KM_VECTOR_OPERATION(kNotEqualScalar, 1, kVectorPair, "unary_ne_tile_init", "",
    truth(rank_of(a) != rank_of(scalar)))
KM_VECTOR_OPERATION(kLessScalar, 1, kVectorPair, "unary_lt_tile_init", "",
    truth(rank_of(a) < rank_of(scalar)))
KM_VECTOR_OPERATION(kAtMostScalar, 1, kVectorPair, "unary_le_tile_init", "",
    truth(rank_of(a) <= rank_of(scalar)))
KM_VECTOR_OPERATION(kGreaterScalar, 1, kVectorPair, "unary_gt_tile_init", "",
    truth(rank_of(a) > rank_of(scalar)))
KM_VECTOR_OPERATION(kAtLeastScalar, 1, kVectorPair, "unary_ge_tile_init", "",
    truth(rank_of(a) >= rank_of(scalar)))

KM_VECTOR_OPERATION(kIsClose, 2, kVectorFunction, "isclose_binary_tile_init", "isclose",
    truth(std::isfinite(x) && std::isfinite(y) ? std::abs(x - y) <= multiply_add(s, std::abs(y), t)
          : is_nan(a)                          ? variant && is_nan(b)
                                               : a == b))
KM_VECTOR_OPERATION(kLogicalNot, 1, kVectorPair, "logical_not_tile_init", "", truth(a == 0))
KM_VECTOR_OPERATION(kSign, 1, kVectorPair, "sign_tile_init", "",
    is_zero(a) ? 0 : (a & kSignBit) | truth(true))
KM_VECTOR_OPERATION(kSignBit, 1, kVectorSimple, "signbit_tile_init", "signbit", truth(a >> 31))
KM_VECTOR_OPERATION(kIsInf, 1, kVectorShort, "isinf_tile_init", "", truth(std::isinf(x)))
KM_VECTOR_OPERATION(kIsPosInf, 1, kVectorShort, "isposinf_tile_init", "", truth(x == INFINITY))
KM_VECTOR_OPERATION(kIsNegInf, 1, kVectorShort, "isneginf_tile_init", "", truth(x == -INFINITY))
KM_VECTOR_OPERATION(kIsNan, 1, kVectorShort, "isnan_tile_init", "", truth(is_nan(a)))
KM_VECTOR_OPERATION(kIsFinite, 1, kVectorShort, "isfinite_tile_init", "", truth(std::isfinite(x)))
// clang-format on
