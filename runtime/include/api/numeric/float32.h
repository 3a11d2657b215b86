// float32 numbers as their bits, for a CPU that has no floating-point unit.
#pragma once

#include <stdint.h>

inline constexpr uint32_t FLOAT32_SIGN_MASK = 1u << 31;
inline constexpr uint32_t FLOAT32_EXPONENT_MASK = 0xFF << 23;
inline constexpr uint32_t FLOAT32_MANTISSA_MASK = (1 << 23) - 1;
inline constexpr uint32_t FLOAT32_MAGNITUDE_MASK = ~FLOAT32_SIGN_MASK;
inline constexpr uint32_t POS_INF_FLOAT32 = FLOAT32_EXPONENT_MASK;
inline constexpr uint32_t NEG_INF_FLOAT32 = FLOAT32_SIGN_MASK | POS_INF_FLOAT32;
inline constexpr uint32_t NAN_FLOAT32 = FLOAT32_MAGNITUDE_MASK;

// As `>` on floats: false of a NaN, and of two zeros.
inline bool float32_greater(uint32_t left, uint32_t right) {
    const auto is_number = [](uint32_t bits) {
        return (bits & FLOAT32_MAGNITUDE_MASK) <= POS_INF_FLOAT32;
    };
    const auto rank = [](uint32_t bits) -> int32_t {
        return bits & FLOAT32_SIGN_MASK ? -(bits & FLOAT32_MAGNITUDE_MASK) : bits;
    };
    return is_number(left) && is_number(right) && rank(left) > rank(right);
}
