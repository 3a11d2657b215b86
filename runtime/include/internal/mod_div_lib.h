// Arithmetic that older cores had no instructions for.
#pragma once

#include <stdint.h>

inline uint32_t mulsi3(uint32_t left, uint32_t right) { return left * right; }

template <uint32_t kDivisor>
inline uint32_t udivsi3_const_divisor(uint32_t number) {
    return number / kDivisor;
}
template <uint32_t kDivisor>
inline uint32_t umodsi3_const_divisor(uint32_t number) {
    return number % kDivisor;
}
