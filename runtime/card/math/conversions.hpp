// How the vector unit reads and writes integers, and turns floats into them.
#pragma once

#include "card/math/functions.hpp"
#include "include/komorebi/virtual/vector/abi.h"

namespace km::math::function {

// An integer in dest, in the format that abi::VectorFlags name; and the way back, which wraps.
inline int64_t number_in(uint32_t word, uint32_t flags, bool wide_dest) {
    if (flags & abi::kUint16) return wide_dest ? word & 0xffff : uint16_of_word(word);
    return flags & abi::kUint32 ? int64_t{word} : int32_t(word);
}
inline uint32_t word_of_number(int64_t number, uint32_t flags, bool wide_dest) {
    if (!(flags & abi::kUint16)) return number;
    return wide_dest ? number & 0xffff : word_of_uint16(number);
}

// A NaN counts as the infinity of its sign.
inline int64_t truncated(float x, int64_t least, int64_t most) {
    if (!(std::abs(x) < 0x1p40f)) return std::signbit(x) ? least : most;
    return std::clamp(int64_t(x), least, most);
}

// Ties go away from zero.
inline uint32_t nearest_magnitude(float x, uint32_t most) {
    return std::abs(x) < most ? uint32_t(std::abs(double{x}) + 0.5) : most;
}

// The quantising routines read an integer as a sign and a magnitude, so its least value is 0.
inline float quantum(int64_t number) { return number == INT32_MIN ? 0 : number; }

inline uint32_t quantised(float x, float scale, float zero_point, abi::Quantised form) {
    const bool is_biased = form == abi::Quantised::kInt8;
    const uint32_t word = word_of_result(partly_fused(x, scale, zero_point + is_biased * 128));
    const bool is_negative = word & kSignBit;
    const bool is_signed = form == abi::Quantised::kSigned;
    const uint32_t magnitude = nearest_magnitude(as_float(word), is_signed ? 127 : 255);
    if (is_biased) return (is_negative ? 0 : magnitude) ^ 0x80;
    return is_signed && is_negative ? -magnitude : magnitude;
}

// A stable sort wants the smaller tag first, but a tag counts in the direction of its value's sign.
inline uint32_t turned_tag(uint32_t tag, uint32_t mask, uint32_t value, bool largest_first) {
    return bool(value & kSignBit) == largest_first ? tag : tag ^ mask;
}
inline uint32_t ranked(uint32_t value, uint32_t rank, uint32_t mask, bool largest_first) {
    return (value & ~mask) | turned_tag(rank, mask, value, largest_first);
}

}  // namespace km::math::function
