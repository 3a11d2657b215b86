// The instructions that SFPI code is made of. Whoever includes this file defines
//
//   KM_SFPI_WORKS(name, operands, cycles, the result's bits)
//   KM_SFPI_PICKS(name, operands, cycles, the `Pick` that it copies)
//
// The last column is for one `lane`. It has the operands' bits as `a` to `d`, and the instruction's
// own number as `given`; card/math/sfpi/lane.hpp has its functions. One that takes no cycles is
// part of another on a card.

// clang-format off
KM_SFPI_WORKS(kConstant, 0, 1, given)
KM_SFPI_WORKS(kLaneNumber, 0, 0, 2 * lane)
KM_SFPI_WORKS(kRandom, 0, 1, noise())
KM_SFPI_PICKS(kAssign, 3, 0, from(c ? 1 : 0, 0b100))  // the old value, the new, the condition
KM_SFPI_PICKS(kSetConstant, 1, 2, (Pick{0, lane % 8}))

// `given` has their `Signs`. Kernels never send the third: see card/math/sfpi/batch.cpp.
KM_SFPI_WORKS(kAdd, 2, 1, signed_multiply_add(a, as_word(1), b))
KM_SFPI_WORKS(kMultiply, 2, 1, signed_multiply_add(a, b, 0))
KM_SFPI_WORKS(kMultiplyAdd, 3, 1, signed_multiply_add(a, b, c))
KM_SFPI_WORKS(kNegate, 1, 0, a ^ kSignBit)
KM_SFPI_WORKS(kAbs, 1, 1, is_nan(a) ? a : a & ~kSignBit)
KM_SFPI_WORKS(kReciprocal, 1, 1, as_word(function::recip_approximate(as_float(a))))
// `given` has a bit for each row of lanes in which the first takes the larger.
KM_SFPI_PICKS(kFirstOfTwo, 2, 2, from(takes_second(), 0b11))
KM_SFPI_PICKS(kSecondOfTwo, 2, 0, from(!takes_second(), 0b11))

KM_SFPI_WORKS(kExponent, 1, 1, exponent_of(a) - given)
KM_SFPI_WORKS(kFraction, 1, 1, (a & kFractionBits) | given)
KM_SFPI_WORKS(kSetExponent, 2, 1, blended(a, b << 23, kInfinity))
KM_SFPI_WORKS(kCopyBits, 2, 1, blended(a, b, given))
KM_SFPI_WORKS(kSetSign, 1, 1, blended(a, given << 31, kSignBit))
KM_SFPI_WORKS(kAddExponent, 1, 1,
    exponent_of(a) == 255 ? a : blended(a, a + (given << 23), kInfinity))

KM_SFPI_WORKS(kAddIntegers, 2, 1, a + b)
KM_SFPI_WORKS(kSubtractIntegers, 2, 1, a - b)
KM_SFPI_WORKS(kAbsInteger, 1, 1, a & kSignBit ? -a : a)
KM_SFPI_WORKS(kMultiplyFractions, 2, 1,
    uint64_t{a & kFractionBits} * (b & kFractionBits) >> given % 32 & kFractionBits)
KM_SFPI_WORKS(kAnd, 2, 1, a & b)
KM_SFPI_WORKS(kOr, 2, 1, a | b)
KM_SFPI_WORKS(kXor, 2, 1, a ^ b)
KM_SFPI_WORKS(kInvert, 1, 1, ~a)
KM_SFPI_WORKS(kShift, 2, 1, shifted(a, b, given))  // left; `given` keeps the sign going right
KM_SFPI_WORKS(kLeadingZeros, 1, 1, std::countl_zero(a & given))

// `given` has a `Rounding` in its low byte, and above it the bits to keep or the largest result.
KM_SFPI_WORKS(kNarrowFloat, 1, 1, narrowed(a))
KM_SFPI_WORKS(kFloatToInteger, 1, 1, whole(a))
KM_SFPI_WORKS(kNarrowInteger, 2, 1, limited(a, uint64_t{a & ~kSignBit} << 23 >> b % 32))
KM_SFPI_WORKS(kIntegerToFloat, 1, 1, float_of(a))
KM_SFPI_WORKS(kToSignAndMagnitude, 1, 1, a & kSignBit ? kSignBit | -a : a)
KM_SFPI_WORKS(kFromSignAndMagnitude, 1, 4, a & kSignBit ? kSignBit - a : a)

// Conditions. A comparison of integers tests only the sign of their difference.
KM_SFPI_WORKS(kIsSame, 2, 2, a == b)
KM_SFPI_WORKS(kIsBelow, 2, 1, function::is_below(a, b))
KM_SFPI_WORKS(kIsBelowAsInteger, 2, 1, (a - b) >> 31)
KM_SFPI_WORKS(kIsNot, 1, 0, !a)
KM_SFPI_PICKS(kAreBoth, 2, 0, from(a ? 1 : 0, a && b))

// Across the four rows of eight lanes.
KM_SFPI_PICKS(kRotate, 1, 2, (Pick{0, lane % 8 ? lane - 1 : lane + 7}))
KM_SFPI_PICKS(kSlide, 2, 2, lane % 8 ? Pick{0, lane - 1} : from(1))
KM_SFPI_PICKS(kTranspose, 4, 0, (Pick{lane / 8, given % 4 * 8 + lane % 8}))

// The table instruction. Its halves change at 0.5, at 1.5 and at the float in `given`.
KM_SFPI_PICKS(kTableRow, 4, 0, from(table_row(), 1))
KM_SFPI_WORKS(kTableHalf, 2, 0, is_in_second_half() ? b >> 16 : b & 0xffff)
KM_SFPI_WORKS(kTableFloat8, 1, 0, float_of_8_bits(a >> given % 32 & 0xff))
KM_SFPI_WORKS(kTableFloat16, 1, 0, float_of_16_bits(a >> given % 32 & 0xffff))
KM_SFPI_WORKS(kTableLine, 3, 1, blended(partly_fused(b, a & ~kSignBit, c), a, given))

// These stand for routines of tt-metal's, as exp_tile does.
KM_SFPI_WORKS(kExp, 1, cost::kVectorCompound, function::word_of_result(function::exp(as_float(a))))
KM_SFPI_WORKS(kQuickExp, 1, cost::kVectorFunction,
    as_word(function::exp_for_bfloat16(as_float(a), function::kPowerAtZero)))
// clang-format on

#undef KM_SFPI_WORKS
#undef KM_SFPI_PICKS
