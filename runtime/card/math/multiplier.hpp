// The matrix unit's multiplier and the adder behind it, for one value. No function here branches,
// so that loops over them vectorise.
//
// The unit knows no infinity or NaN: an exponent of 255 is just a large one. A denormal is zero.
#pragma once

#include <algorithm>

#include "card/math/tile.hpp"

namespace km::math {

// The multiplier is 5 bits by 7. A full product takes four phases, each with one slice of either
// significand: bit 0 of the phase picks source A's low slice, and bit 1 source B's.
constexpr int32_t slice_of_a(uint32_t word, uint32_t phase) {
    return phase & 1 ? word >> 14 & 0x1f : (word >> 19 & 0xf) | 0x10;
}
constexpr int32_t slice_of_b(uint32_t word, uint32_t phase) {
    return phase & 2 ? word >> 10 & 0x78 : (word >> 17 & 0x3f) | 0x40;
}
// What to take from the sum of two exponents: one bias, and the places of the low slices.
constexpr int32_t phase_offset(uint32_t phase) {
    return 127 + (phase & 1 ? 5 : 0) + (phase & 2 ? 7 : 0);
}

// An input of the adder, worth value * 2^(exponent - 127 - 10). It is not normalised.
struct Term {
    int32_t value = 0;
    int32_t exponent = 0;
};

// A term too small for any float is dropped before it reaches the adder.
constexpr Term term_or_zero(int32_t value, int32_t exponent) {
    return {exponent > 0 ? value : 0, std::max(exponent, 0)};
}

constexpr int32_t with_sign_of(uint32_t word, int32_t magnitude) {
    const int32_t negative = static_cast<int32_t>(word) >> 31;
    return (magnitude ^ negative) - negative;
}

// Ties go up: away from zero for a magnitude, towards +infinity for a signed value.
constexpr int32_t shifted_right(int32_t value, int32_t places) {
    const int32_t limited = std::min(places, 30);
    return (value + (1 << limited >> 1)) >> limited;
}

// The float nearest to sum * 2^(exponent - 127 - 23), with ties away from zero.
template <bool kWideDest>
constexpr uint32_t normalised(int32_t sum, int32_t exponent) {
    constexpr int32_t kFractionBits = kWideDest ? 23 : 7;
    const int32_t magnitude = std::max(sum, -sum);
    // Converting finds the leading one. The mask keeps the conversion from rounding up.
    const int32_t leading =
        exponent_of(as_word(static_cast<float>((magnitude & ~(magnitude >> 8)) | 1))) - 127;
    const uint32_t left_aligned = static_cast<uint32_t>(magnitude) << (30 - leading);
    const uint32_t significand = (left_aligned + (1u << (29 - kFractionBits))) >>
                                 (30 - kFractionBits) << (23 - kFractionBits);
    const int32_t field = exponent + leading - 24 + static_cast<int32_t>(significand >> 23);
    const uint32_t finite = static_cast<uint32_t>(field) << 23 | (significand & 0x7fffff);
    const uint32_t word = (sum & kSignBit) | (field < 255 ? finite : kInfinity);
    return ((sum != 0) & (field > 0)) ? word : 0;
}

// dest + first + second. Each is aligned to the largest exponent and rounded by itself, and a
// 16-bit dest has an adder 13 bits narrower.
template <bool kWideDest>
constexpr uint32_t accumulated(uint32_t dest, Term first, Term second = {}) {
    const int32_t own = exponent_of(dest);
    const int32_t top = std::max(own, std::max(first.exponent, second.exponent));
    const auto aligned = [top](int32_t value, int32_t exponent) {
        const int32_t shifted = shifted_right(value, top - exponent);
        return kWideDest ? shifted : (shifted + 0x1000) & ~0x1fff;
    };
    const int32_t significand = own ? (dest & 0x7fffff) | 0x800000 : 0;
    const int32_t sum = with_sign_of(dest, aligned(significand, own)) +
                        aligned(first.value << 13, first.exponent) +
                        aligned(second.value << 13, second.exponent);
    return normalised<kWideDest>(sum, top);
}

}  // namespace km::math
