// For code that treats int32 like the floating-point formats.
#pragma once

#include <stdint.h>

inline constexpr uint32_t INT32_SIGN_MASK = 1u << 31;
inline constexpr int32_t POS_INF_INT32 = INT32_MAX;
inline constexpr int32_t NEG_INF_INT32 = INT32_MIN;

inline bool int32_greater(int32_t left, int32_t right) { return left > right; }
