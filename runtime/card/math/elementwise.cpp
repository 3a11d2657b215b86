#include "card/math/elementwise.hpp"

#include "card/math/multiplier.hpp"
#include "card/math/simd.hpp"

namespace km::math {
namespace {

// The smaller operand is rounded to the larger one's last place before they are added.
constexpr Term sum_of(uint32_t a, uint32_t b) {
    const int32_t top = std::max(exponent_of(a), exponent_of(b));
    const auto aligned = [top](uint32_t word) {
        const int32_t significand = exponent_of(word) ? (word >> 13 & 0x3ff) | 0x400 : 0;
        return with_sign_of(word, shifted_right(significand, top - exponent_of(word)));
    };
    return {aligned(a) + aligned(b), top};
}

// The same as accumulated(0, term), and quicker: a sum of 12 bits converts to a float exactly.
template <bool kWideDest>
constexpr uint32_t stored(Term term) {
    const uint32_t exact = as_word(static_cast<float>(term.value));
    const uint32_t rounded = kWideDest ? exact : (exact + 0x8000) & kBfloat16Bits;
    const int32_t field = exponent_of(rounded) + term.exponent - 137;
    const uint32_t finite = static_cast<uint32_t>(field) << 23 | (rounded & 0x7fffff);
    const uint32_t word = (exact & kSignBit) | (field < 255 ? finite : kInfinity);
    return ((term.value != 0) & (field > 0)) ? word : 0;
}

template <bool kWideDest>
void add_values(const uint32_t* __restrict a, const uint32_t* __restrict b, uint32_t flip,
                bool accumulate, uint32_t* __restrict dest) {
    if (accumulate) {
        for (size_t i = 0; i < kTileValues; ++i) {
            dest[i] = accumulated<kWideDest>(dest[i], sum_of(a[i], b[i] ^ flip));
        }
        return;
    }
    for (size_t i = 0; i < kTileValues; ++i) dest[i] = stored<kWideDest>(sum_of(a[i], b[i] ^ flip));
}

template <bool kWideDest, uint32_t kPhase>
void multiply_phase(const uint32_t* __restrict a, const uint32_t* __restrict b,
                    uint32_t* __restrict dest) {
    for (size_t i = 0; i < kTileValues; ++i) {
        const int32_t of_a = exponent_of(a[i]), of_b = exponent_of(b[i]);
        const int32_t exponent = std::min(of_a, of_b) ? of_a + of_b - phase_offset(kPhase) : 0;
        const int32_t product = slice_of_a(a[i], kPhase) * slice_of_b(b[i], kPhase);
        dest[i] = accumulated<kWideDest>(
            dest[i], term_or_zero(with_sign_of(a[i] ^ b[i], product), exponent));
    }
}

template <bool kWideDest>
void multiply_values(const uint32_t* a, const uint32_t* b, uint32_t phases, uint32_t* dest) {
    multiply_phase<kWideDest, 0>(a, b, dest);
    if (phases > 1) multiply_phase<kWideDest, 1>(a, b, dest);
    if (phases > 2) multiply_phase<kWideDest, 2>(a, b, dest);
    if (phases > 3) multiply_phase<kWideDest, 3>(a, b, dest);
}

}  // namespace

void add(const Tile& a, const Tile& b, bool subtract, bool accumulate, Precision precision,
         Tile& dest) {
    const uint32_t flip = subtract ? kSignBit : 0;
    vectorised([&] {
        if (precision.wide_dest) {
            return add_values<true>(a.data(), b.data(), flip, accumulate, dest.data());
        }
        add_values<false>(a.data(), b.data(), flip, accumulate, dest.data());
    });
}

void multiply(const Tile& a, const Tile& b, Precision precision, Tile& dest) {
    vectorised([&] {
        if (precision.wide_dest) {
            return multiply_values<true>(a.data(), b.data(), precision.phases, dest.data());
        }
        multiply_values<false>(a.data(), b.data(), precision.phases, dest.data());
    });
}

void add_zero(const Tile& source, Tile& dest) {
    vectorised([&] {
        for (size_t i = 0; i < kTileValues; ++i) dest[i] = rounded_away(flushed(source[i]), 10);
    });
}

}  // namespace km::math
