// Rows of operations.h: arithmetic on floats.

// clang-format off
KM_VECTOR_OPERATION(kCopy, 1, kVectorSimple, "copy_dest_values_init", "", a)
KM_VECTOR_OPERATION(kIdentity, 1, kVectorSimple, "identity_tile_init", "", moved(a))
KM_VECTOR_OPERATION(kFill, 0, kVectorSimple, "fill_tile_init", "", moved(scalar))
KM_VECTOR_OPERATION(kAbs, 1, kVectorSimple, "abs_tile_init", "",
    moved(is_nan(a) ? a : a & ~kSignBit))
KM_VECTOR_OPERATION(kNegative, 1, kVectorSimple, "negative_tile_init", "", moved(a ^ kSignBit))
KM_VECTOR_OPERATION(kSquare, 1, kVectorSimple, "square_tile_init", "", even(x * x))
KM_VECTOR_OPERATION(kFloor, 1, kVectorShort, "rounding_op_tile_init", "",
    is_nan(a) ? a : cut(std::floor(as_float(a))))
KM_VECTOR_OPERATION(kCeil, 1, kVectorShort, "rounding_op_tile_init", "",
    is_nan(a) ? a : cut(std::ceil(as_float(a))))
KM_VECTOR_OPERATION(kTrunc, 1, kVectorShort, "rounding_op_tile_init", "",
    is_nan(a) ? a : cut(std::trunc(as_float(a))))
KM_VECTOR_OPERATION(kFrac, 1, kVectorShort, "rounding_op_tile_init", "", cut(x - std::trunc(x)))
KM_VECTOR_OPERATION(kRound, 1, kVectorShort, "rounding_op_tile_init", "",
    scalar ? cut(round_to_decimals(x, scalar)) : is_nan(a) ? a : cut(std::nearbyint(x)))
KM_VECTOR_OPERATION(kStochasticRound, 1, kVectorSimple, "rounding_op_tile_init", "",
    rounded_away(exponent_of(a) == 255 ? a : (flushed(a) + noise() % 65536) & kBfloat16Bits, 7))
KM_VECTOR_OPERATION(kRandom, 0, kVectorFunction, "rand_tile_init", "",
    cut(multiply_add(0x1p-24f * (noise() >> 8), t, s)))
KM_VECTOR_OPERATION(kDropout, 1, kVectorShort, "dropout_kernel_init", "",
    noise() >> 1 < scalar ? 0 : cut(times(x, t)))

// With scalars.
KM_VECTOR_OPERATION(kAddScalar, 1, kVectorSimple, "binop_with_scalar_tile_init", "", cut(x + s))
KM_VECTOR_OPERATION(kSubScalar, 1, kVectorSimple, "binop_with_scalar_tile_init", "", cut(x - s))
KM_VECTOR_OPERATION(kMulScalar, 1, kVectorSimple, "binop_with_scalar_tile_init", "",
    cut(times(x, s)))
KM_VECTOR_OPERATION(kRsubScalar, 1, kVectorSimple, "binop_with_scalar_tile_init", "", even(s - x))
KM_VECTOR_OPERATION(kRdiv, 1, kVectorFunction, "rdiv_tile_init", "quotient",
    cut(whole_part(times(approximate ? recip_approximate(x) : as_float(away(recip(x))), s),
                   second_scalar)))
KM_VECTOR_OPERATION(kFmodScalar, 1, kVectorLong, "fmod_tile_init", "fmod",
    (cut(rest_of(x, as_float(given[0]), as_float(given[1]))) & ~kSignBit) | (a & kSignBit))
KM_VECTOR_OPERATION(kRemainderScalar, 1, kVectorLong, "remainder_tile_init", "fmod",
    cut(like_divisor(std::copysign(rest_of(x, as_float(given[0]), as_float(given[1])), x),
                     as_float(given[0]))))
KM_VECTOR_OPERATION(kWholePower, 1, kVectorShort, "power_iterative_tile_init", "",
    cut(power_by_squaring(x, scalar)))

// Between registers.
KM_VECTOR_OPERATION(kAdd, 2, kVectorPair, "add_binary_tile_init", "", as_asked(x + y))
KM_VECTOR_OPERATION(kSub, 2, kVectorPair, "sub_binary_tile_init", "", as_asked(x - y))
KM_VECTOR_OPERATION(kRsub, 2, kVectorPair, "rsub_binary_tile_init", "", as_asked(y - x))
KM_VECTOR_OPERATION(kMul, 2, kVectorPair, "mul_binary_tile_init", "",
    even(wide || (as_word(x) && as_word(y)) ? times(x, y) : 0))
KM_VECTOR_OPERATION(kDiv, 2, kVectorFunction, "div_binary_tile_init", "quotient", even(x / y))
KM_VECTOR_OPERATION(kFmod, 2, kVectorCompound, "fmod_binary_tile_init", "quotient",
    away(std::fmod(x, y)))
KM_VECTOR_OPERATION(kRemainder, 2, kVectorCompound, "remainder_binary_tile_init", "quotient",
    away(like_divisor(std::fmod(x, y), y)))
KM_VECTOR_OPERATION(kNextAfter, 2, kVectorCompound, "nextafter_binary_tile_init", "",
    moved(next_after(a, b, scalar)))
KM_VECTOR_OPERATION(kMultiplyAdd, 3, kVectorPair, "mac_tile_init", "mac",
    away(partly_fused(x, y, z)))
KM_VECTOR_OPERATION(kAddProduct, 3, kVectorShort, "addcmul_tile_init", "",
    away(partly_fused(times(s, y), z, x)))
KM_VECTOR_OPERATION(kAddQuotient, 3, kVectorFunction, "addcdiv_tile_init", "quotient",
    even(partly_fused(times(s, y), recip(z), x)))
KM_VECTOR_OPERATION(kLerp, 3, kVectorShort, "lerp_tile_init", "", even(partly_fused(z, y - x, x)))
// clang-format on
