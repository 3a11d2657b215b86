// Rows of operations.h: integers. Results wrap around.

// clang-format off
KM_VECTOR_OPERATION(kFillInt, 0, kVectorSimple, "fill_tile_init", "", integer(k))
KM_VECTOR_OPERATION(kIdentityInt, 1, kVectorSimple, "identity_tile_init", "", a)
KM_VECTOR_OPERATION(kAbsInt, 1, kVectorSimple, "abs_tile_init", "", integer(std::abs(i)))
KM_VECTOR_OPERATION(kNegativeInt, 1, kVectorSimple, "negative_tile_init", "", integer(-i))
KM_VECTOR_OPERATION(kSignBitInt, 1, kVectorSimple, "signbit_tile_int32_init", "signbit of int32",
    integer(i < 0))
KM_VECTOR_OPERATION(kAddScalarInt, 1, kVectorSimple, "binop_with_scalar_tile_init", "",
    integer(i + k))
KM_VECTOR_OPERATION(kRsubScalarInt, 1, kVectorSimple, "rsub_unary_int32_tile_init", "",
    integer(k - i))
KM_VECTOR_OPERATION(kAddInt, 2, kVectorPair, "add_int_tile_init", "", integer(i + j))
KM_VECTOR_OPERATION(kAddNextInt, 2, kVectorPair, "", "", integer(i + j))
KM_VECTOR_OPERATION(kSubInt, 2, kVectorPair, "sub_int_tile_init", "", integer(i - j))
KM_VECTOR_OPERATION(kRsubInt, 2, kVectorPair, "rsub_int_tile_init", "", integer(j - i))
KM_VECTOR_OPERATION(kMulInt, 2, kVectorPair, "mul_int_tile_init", "integer product",
    integer(uint32_t(i) * uint32_t(j)))

// tt-metal promises nothing of a division by 0.
KM_VECTOR_OPERATION(kRatioOfIntegers, 2, kVectorCompound, "div_int32_tile_init", "quotient",
    cut(float(i) / float(j)))
KM_VECTOR_OPERATION(kDivTruncInt, 2, kVectorLong, "div_int32_trunc_tile_init", "division",
    integer(j ? i / j : 0))
KM_VECTOR_OPERATION(kDivFloorInt, 2, kVectorLong, "div_int32_floor_tile_init", "division",
    integer(j ? (i - like_divisor(i % j, j)) / j : 0))
KM_VECTOR_OPERATION(kFmodInt, 2, kVectorLong, "fmod_int32_tile_init", "division",
    integer(j ? i % j : i))
KM_VECTOR_OPERATION(kRemainderInt, 2, kVectorLong, "remainder_int32_tile_init", "division",
    integer(j ? like_divisor(i % j, j) : i))
KM_VECTOR_OPERATION(kRemainderScalarInt, 1, kVectorLong, "remainder_tile_uint32_init", "division",
    integer(k ? i % k : i))
KM_VECTOR_OPERATION(kGcdInt, 2, kVectorSearch, "gcd_tile_init", "gcd", integer(std::gcd(i, j)))
KM_VECTOR_OPERATION(kLcmInt, 2, kVectorSearch, "lcm_tile_init", "lcm",
    integer(std::lcm<int64_t, int64_t>(int32_t(i), int32_t(j))))

KM_VECTOR_OPERATION(kNotInt, 1, kVectorSimple, "bitwise_not_tile_init", "", integer(~i))
KM_VECTOR_OPERATION(kAndScalarInt, 1, kVectorSimple, "bitwise_and_tile_init", "", integer(i & k))
KM_VECTOR_OPERATION(kOrScalarInt, 1, kVectorSimple, "bitwise_or_tile_init", "", integer(i | k))
KM_VECTOR_OPERATION(kXorScalarInt, 1, kVectorSimple, "bitwise_xor_tile_init", "", integer(i ^ k))
KM_VECTOR_OPERATION(kAndInt, 2, kVectorPair, "binary_bitwise_tile_init", "", integer(i & j))
KM_VECTOR_OPERATION(kOrInt, 2, kVectorPair, "binary_bitwise_tile_init", "", integer(i | j))
KM_VECTOR_OPERATION(kXorInt, 2, kVectorPair, "binary_bitwise_tile_init", "", integer(i ^ j))
// A shift by 32 or more counts as one by 31 in some of these, and gives 0 in the others.
KM_VECTOR_OPERATION(kLeftShiftScalarInt, 1, kVectorSimple, "left_shift_tile_init", "",
    integer(scalar < 32 ? i << scalar : 0))
KM_VECTOR_OPERATION(kRightShiftScalarInt, 1, kVectorPair, "right_shift_tile_init", "",
    integer(i >> std::min(scalar, 31u)))
KM_VECTOR_OPERATION(kLeftShiftInt, 2, kVectorShort, "binary_shift_tile_init", "",
    integer(j & ~31 ? 0 : i << j))
KM_VECTOR_OPERATION(kRightShiftInt, 2, kVectorShort, "binary_shift_tile_init", "",
    integer(j & ~31 ? (variant ? i >> 31 : 0) : i >> j))

KM_VECTOR_OPERATION(kMaxInt, 2, kVectorShort, "binary_max_int32_tile_init", "max of integers",
    integer(std::max(i, j)))
KM_VECTOR_OPERATION(kMinInt, 2, kVectorShort, "binary_min_int32_tile_init", "min of integers",
    integer(std::min(i, j)))
KM_VECTOR_OPERATION(kMaxScalarInt, 1, kVectorPair, "unary_max_int32_tile_init",
    "unary max of integers", integer(std::max(i, k)))
KM_VECTOR_OPERATION(kMinScalarInt, 1, kVectorPair, "unary_min_int32_tile_init",
    "unary min of integers", integer(std::min(i, k)))
KM_VECTOR_OPERATION(kReluInt, 1, kVectorPair, "relu_tile_init", "", integer(std::max(i, k)))
KM_VECTOR_OPERATION(kReluMaxInt, 1, kVectorShort, "relu_max_tile_init", "",
    integer(std::max<int64_t>(std::min(i, k), 0)))
KM_VECTOR_OPERATION(kClampInt, 1, kVectorShort, "clamp_tile_init", "",
    integer(std::min<int64_t>(std::max(i, k), int32_t(second_scalar))))
KM_VECTOR_OPERATION(kLogicalNotInt, 1, kVectorPair, "logical_not_tile_init", "", integer(!i))
KM_VECTOR_OPERATION(kEqualInt, 2, kVectorShort, "eq_int_tile_init", "", integer(i == j))
KM_VECTOR_OPERATION(kNotEqualInt, 2, kVectorShort, "ne_int_tile_init", "", integer(i != j))
KM_VECTOR_OPERATION(kLessInt, 2, kVectorShort, "lt_int_tile_init", "", integer(i < j))
KM_VECTOR_OPERATION(kAtMostInt, 2, kVectorShort, "le_int_tile_init", "", integer(i <= j))
KM_VECTOR_OPERATION(kGreaterInt, 2, kVectorShort, "gt_int_tile_init", "", integer(i > j))
KM_VECTOR_OPERATION(kAtLeastInt, 2, kVectorShort, "ge_int_tile_init", "", integer(i >= j))
KM_VECTOR_OPERATION(kEqualZeroInt, 1, kVectorPair, "eqz_tile_init", "", integer(i == 0))
KM_VECTOR_OPERATION(kNotEqualZeroInt, 1, kVectorPair, "nez_tile_init", "", integer(i != 0))
KM_VECTOR_OPERATION(kLessZeroInt, 1, kVectorPair, "ltz_tile_init", "", integer(i < 0))
// These two test the sign of -i, so the least int32 counts as positive.
KM_VECTOR_OPERATION(kAtMostZeroInt, 1, kVectorPair, "lez_tile_init", "", integer(int32_t(-i) >= 0))
KM_VECTOR_OPERATION(kGreaterZeroInt, 1, kVectorPair, "gtz_tile_init", "", integer(int32_t(-i) < 0))
KM_VECTOR_OPERATION(kAtLeastZeroInt, 1, kVectorPair, "gez_tile_init", "", integer(i >= 0))
KM_VECTOR_OPERATION(kEqualScalarInt, 1, kVectorShort, "unary_eq_tile_init", "", integer(i == k))
KM_VECTOR_OPERATION(kNotEqualScalarInt, 1, kVectorShort, "unary_ne_tile_init", "", integer(i != k))
KM_VECTOR_OPERATION(kLessScalarInt, 1, kVectorShort, "unary_lt_tile_init", "", integer(i < k))
KM_VECTOR_OPERATION(kAtMostScalarInt, 1, kVectorShort, "unary_le_tile_init", "", integer(i <= k))
KM_VECTOR_OPERATION(kGreaterScalarInt, 1, kVectorShort, "unary_gt_tile_init", "", integer(i > k))
KM_VECTOR_OPERATION(kAtLeastScalarInt, 1, kVectorShort, "unary_ge_tile_init", "", integer(i >= k))
// clang-format on
