// One lane of an SFPI instruction, in the terms that the rows of sfpi/instructions.h use.
#pragma once

#include "card/math/functions.hpp"
#include "include/komorebi/virtual/sfpi/abi.h"

namespace km::math::sfpi {

using function::kFractionBits;
using function::partly_fused;

// The value that an instruction only moves. `deciders` has a bit for each operand that chose it.
struct Pick {
    uint32_t operand, lane, deciders = 0;
};

struct Lane {
    template <abi::Sfpi>
    auto result() const;

    uint32_t given, seed, lane, a, b, c, d;

    Pick from(uint32_t operand, uint32_t deciders = 0) const { return {operand, lane, deciders}; }
    bool takes_second() const { return function::is_below(a, b) == (given >> lane / 8 & 1); }

    static uint32_t blended(uint32_t word, uint32_t other, uint32_t mask) {
        return (word & ~mask) | (other & mask);
    }
    static uint32_t shifted(uint32_t word, uint32_t by, bool keeps_sign) {
        if (!(by & kSignBit)) return word << by % 32;
        return keeps_sign ? int32_t(word) >> -by % 32 : word >> -by % 32;
    }
    uint32_t signed_multiply_add(uint32_t x, uint32_t y, uint32_t z) const {
        return partly_fused(given & abi::kNegatedProduct ? x ^ kSignBit : x, y,
                            given & abi::kNegatedAddend ? z ^ kSignBit : z);
    }

    uint32_t noise() const { return function::noise(uint64_t{seed} * 32 + lane); }

    // Of a number with 23 bits after its point.
    uint64_t rounded(uint64_t fixed) const {
        const uint32_t mode = given & 0xff;
        const uint32_t push = mode == abi::kToNearest  ? 1 << 22
                              : mode == abi::kAtRandom ? noise() & kFractionBits
                                                       : 0;
        return (fixed + push) >> 23;
    }
    uint32_t narrowed(uint32_t word) const {
        if (!exponent_of(word)) return 0;
        if (exponent_of(word) == 255) return word & ~kFractionBits;
        const uint32_t kept = std::min(given >> 8, 23u);
        return rounded(uint64_t{word} << kept) << (23 - kept);
    }
    // With a sign and a magnitude. A type whose largest value fills whole bytes has no sign.
    uint32_t limited(uint32_t signed_word, uint64_t fixed) const {
        const uint32_t most = given >> 8, size = std::min<uint64_t>(rounded(fixed), most);
        return size && std::bit_width(most) % 8 ? size | (signed_word & kSignBit) : size;
    }
    uint32_t whole(uint32_t word) const {
        const int exponent = std::min(exponent_of(word) - 127, 16);
        const uint64_t digits = (word & kFractionBits) | 1 << 23;
        return exponent < -1 ? 0 : limited(word, digits << (exponent + 1) >> 1);
    }
    // From a sign and a magnitude. Here a tie goes to even.
    uint32_t float_of(uint32_t word) const {
        uint64_t size = word & ~kSignBit;
        const int lost = int(std::bit_width(size)) - 24;
        if (given == abi::kAtRandom && lost > 0) size = rounded(size << (23 - lost)) << lost;
        return as_word(float(size)) | (word & kSignBit);
    }

    bool is_under(float limit) const { return (a & ~kSignBit) < as_word(limit); }
    uint32_t table_row() const { return is_under(1) ? 1 : is_under(2) ? 2 : 3; }
    bool is_in_second_half() const {
        return !is_under(is_under(1) ? 0.5f : is_under(2) ? 1.5f : as_float(given));
    }
    static uint32_t float_of_8_bits(uint32_t bits) {
        return bits == 0xff ? 0 : bits >> 7 << 31 | (127 - bits / 16 % 8) << 23 | bits % 16 << 19;
    }
    static uint32_t float_of_16_bits(uint32_t bits) {
        const uint32_t exponent = bits >> 10 & 31;
        return bits >> 15 << 31 | (exponent == 31 ? 0 : 112 + exponent) << 23 | bits % 1024 << 13;
    }
};

}  // namespace km::math::sfpi
