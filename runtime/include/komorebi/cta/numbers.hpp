// The CTA language's types and exact operations, for a Tensix CPU and for a GPU.
#pragma once

#define KM_CTA_INLINE inline __attribute__((always_inline))

namespace km::cta {

using f32 = float;
using i32 = int;
using i8 = signed char;
using u32 = unsigned int;
using i64 = long long;

constexpr i32 kMost = 0x7FFFFFFF;
constexpr i32 kLeast = -kMost - 1;
constexpr u32 kSignBit = 0x80000000;
constexpr u32 kInfinityBits = 0x7F800000;
constexpr f32 kInfinity = __builtin_inff();
constexpr f32 kNan = __builtin_nanf("");

KM_CTA_INLINE u32 bits_of(f32 x) { return __builtin_bit_cast(u32, x); }
KM_CTA_INLINE f32 from_bits(u32 bits) { return __builtin_bit_cast(f32, bits); }
KM_CTA_INLINE u32 size_bits(f32 x) { return bits_of(x) & ~kSignBit; }
KM_CTA_INLINE bool is_nan(f32 x) { return size_bits(x) > kInfinityBits; }
KM_CTA_INLINE f32 with_sign_of(f32 sign, f32 x) {
    return from_bits(bits_of(x) | (bits_of(sign) & kSignBit));
}

// Drops the low bits, to nearest and ties to even.
KM_CTA_INLINE u32 rounded_shift(u32 value, u32 by) {
    return (value + (1u << (by - 1)) - 1 + (value >> by & 1)) >> by;
}

// The narrow floats are only stored: an operation widens them, and rounds its result.
struct bf16 {
    unsigned short bits;

    bf16() = default;
    explicit bf16(f32 x) : bits(is_nan(x) ? 0x7FC0 : rounded_shift(bits_of(x), 16)) {}
    explicit operator f32() const { return from_bits(u32{bits} << 16); }
};

struct f16 {
    unsigned short bits;

    f16() = default;
    explicit f16(f32 x) : bits((bits_of(x) >> 16 & 0x8000) | narrowed(size_bits(x))) {}
    explicit operator f32() const {
        const u32 size = bits & 0x7FFF;
        const u32 wide = size >= 0x7C00  ? size << 13 | kInfinityBits
                         : size >= 0x400 ? (size << 13) + kBias
                                         : bits_of(f32(size) * 0x1p-24f);
        return from_bits(wide | u32(bits & 0x8000) << 16);
    }

private:
    static constexpr u32 kBias = (127 - 15) << 23;

    static u32 narrowed(u32 size) {
        const u32 exponent = size >> 23;
        if (size > kInfinityBits) return 0x7E00;
        if (exponent > 127 + 15) return 0x7C00;
        if (exponent > 127 - 15) return rounded_shift(size - kBias, 13);
        return exponent < 127 - 25 ? 0
                                   : rounded_shift((size & 0x7FFFFF) | 0x800000, 126 - exponent);
    }
};

// As a GPU converts: it saturates, and a NaN gives 0.
KM_CTA_INLINE i32 truncate(f32 x) {
    if (size_bits(x) < bits_of(0x1p31f)) return i32(x);
    return is_nan(x) ? 0 : bits_of(x) & kSignBit ? kLeast : kMost;
}

KM_CTA_INLINE i32 divide(i32 a, i32 b) { return b == 0 ? 0 : b == -1 ? i32(0u - a) : a / b; }
KM_CTA_INLINE i32 modulo(i32 a, i32 b) { return b == 0 || b == -1 ? 0 : a % b; }

// A finite, non-zero size as `significand * 2^(exponent - 150)`, with bit 23 set.
struct Unpacked {
    u32 significand;
    i32 exponent;
};

KM_CTA_INLINE Unpacked unpacked(u32 size) {
    if (size >> 23) return {(size & 0x7FFFFF) | 0x800000, i32(size >> 23)};
    const i32 shift = __builtin_clz(size) - 8;
    return {size << shift, 1 - shift};
}

// On a Tensix CPU `/` will not do: tt-metal's flags let the compiler use a rounded reciprocal.
inline f32 divide(f32 a, f32 b) {
#if defined(__NVPTX__)
    return a / b;
#else
    const u32 sign = (bits_of(a) ^ bits_of(b)) & kSignBit;
    const bool huge = size_bits(a) == kInfinityBits || size_bits(b) == 0;
    const bool tiny = size_bits(b) == kInfinityBits || size_bits(a) == 0;
    if (is_nan(a) || is_nan(b) || (huge && tiny)) return kNan;
    if (huge || tiny) return from_bits(sign | (huge ? kInfinityBits : 0));
    const Unpacked top = unpacked(size_bits(a)), bottom = unpacked(size_bits(b));
    const i32 below_one = top.significand < bottom.significand;
    const i32 exponent = top.exponent - bottom.exponent + 127 - below_one;
    if (exponent > 254 || exponent < -24)
        return from_bits(sign | (exponent > 0 ? kInfinityBits : 0));
    u32 quotient = 1, rest = (top.significand << below_one) - bottom.significand;
    for (int byte = 0; byte < 3; ++byte) {
        const u32 digit = (rest << 8) / bottom.significand;
        quotient = quotient << 8 | digit;
        rest = (rest << 8) - digit * bottom.significand;
    }
    quotient = quotient << 1 | (rest != 0);
    if (exponent < 1) return from_bits(sign | rounded_shift(quotient, 3 - exponent));
    return from_bits(sign | (rounded_shift(quotient, 2) + ((exponent - 1) << 23)));
#endif
}

// Exact, by long division. It has the sign of `a`.
inline f32 modulo(f32 a, f32 b) {
    if (size_bits(a) >= kInfinityBits || is_nan(b) || size_bits(b) == 0) return kNan;
    if (size_bits(a) < size_bits(b)) return a;
    const Unpacked top = unpacked(size_bits(a)), bottom = unpacked(size_bits(b));
    u32 rest = top.significand % bottom.significand;
    for (i32 left = top.exponent - bottom.exponent; left > 0; --left) {
        rest <<= 1;
        if (rest >= bottom.significand) rest -= bottom.significand;
    }
    const f32 size = bottom.exponent < 1
                         ? from_bits(rest >> (1 - bottom.exponent))
                         : f32(i32(rest)) * 0x1p-23f * from_bits(bottom.exponent << 23);
    return with_sign_of(a, size);
}

KM_CTA_INLINE i32 max(i32 a, i32 b) { return a > b ? a : b; }
KM_CTA_INLINE i32 min(i32 a, i32 b) { return a < b ? a : b; }
KM_CTA_INLINE i32 abs(i32 x) { return x < 0 ? i32(0u - x) : x; }
KM_CTA_INLINE f32 abs(f32 x) { return from_bits(size_bits(x)); }

// Integers in the order of the floats, which spares a call to the software comparison.
KM_CTA_INLINE i32 rank_of(f32 x) { return bits_of(x) & kSignBit ? ~size_bits(x) : bits_of(x); }
KM_CTA_INLINE f32 max(f32 a, f32 b) {
    return is_nan(b) || (!is_nan(a) && rank_of(a) > rank_of(b)) ? a : b;
}
KM_CTA_INLINE f32 min(f32 a, f32 b) {
    return is_nan(b) || (!is_nan(a) && rank_of(a) < rank_of(b)) ? a : b;
}

// From 2^23 up every float is whole, so adding that rounds to nearest, ties to even.
inline f32 round(f32 x) {
    return size_bits(x) < bits_of(0x1p23f) ? with_sign_of(x, abs(x) + 0x1p23f - 0x1p23f) : x;
}
inline f32 floor(f32 x) {
    const f32 nearest = round(x);
    return nearest > x ? nearest - 1.0f : nearest;
}
inline f32 ceil(f32 x) { return -floor(-x); }

inline f32 sqrt(f32 x) {
#if defined(__NVPTX__)
    return __builtin_sqrtf(x);
#else
    if (size_bits(x) == 0 || bits_of(x) == kInfinityBits) return x;
    if (bits_of(x) > kInfinityBits) return kNan;
    // A bit of the root at a time, with one to spare for rounding. A root is never a tie.
    const Unpacked given = unpacked(bits_of(x));
    const i32 power = given.exponent - 127;
    u32 rest = given.significand << (1 + (power & 1)), root = 0;
    for (u32 bit = 1 << 24; bit; bit >>= 1, rest <<= 1) {
        if (2 * root + bit > rest) continue;
        rest -= 2 * root + bit;
        root += bit;
    }
    return from_bits((root + 1) / 2 + (((power >> 1) + 126) << 23));
#endif
}

}  // namespace km::cta
