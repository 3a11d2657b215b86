// bfloat16 numbers as their bits, for a CPU that has no floating-point unit.
#pragma once

#include <stdint.h>

inline constexpr uint16_t BFLOAT16_SIGN_MASK = 1 << 15;
inline constexpr uint16_t BFLOAT16_EXPONENT_MASK = 0xFF << 7;
inline constexpr uint16_t BFLOAT16_MANTISSA_MASK = 0x7F;
inline constexpr uint16_t BFLOAT16_MAGNITUDE_MASK = BFLOAT16_EXPONENT_MASK | BFLOAT16_MANTISSA_MASK;
inline constexpr uint16_t POS_INF_BFLOAT16 = BFLOAT16_EXPONENT_MASK;
inline constexpr uint16_t NEG_INF_BFLOAT16 = BFLOAT16_SIGN_MASK | POS_INF_BFLOAT16;
inline constexpr uint16_t NAN_BFLOAT16 = BFLOAT16_MAGNITUDE_MASK;

struct FloatBits {
    explicit FloatBits(float value)
        : high16(__builtin_bit_cast(uint32_t, value) >> 16),
          low16(__builtin_bit_cast(uint32_t, value)) {}
    uint16_t high16, low16;
};

inline float bf16_to_fp32(uint16_t bits) { return __builtin_bit_cast(float, uint32_t{bits} << 16); }

inline uint16_t fp32_to_bf16_truncate(float value) { return FloatBits(value).high16; }

// To nearest, and a tie to even. A NaN gets no special care.
inline uint16_t fp32_to_bf16(float value) {
    const auto [kept, dropped] = FloatBits(value);
    return kept + (dropped + kept % 2 > 0x8000);
}

// By sign and magnitude alone, so 0 is greater than -0, and a NaN lies beyond its infinity.
inline bool bfloat16_greater(uint16_t left, uint16_t right) {
    const auto rank = [](int16_t bits) { return bits < 0 ? bits ^ BFLOAT16_MAGNITUDE_MASK : bits; };
    return rank(left) > rank(right);
}
