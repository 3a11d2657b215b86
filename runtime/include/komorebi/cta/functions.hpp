// The approximate built-ins. A GPU has no C library without the CUDA toolkit, and one set of
// series gives every target the same bits.
#pragma once

#include "komorebi/cta/numbers.hpp"

namespace km::cta {

// The coefficients go from the constant term up.
template <typename T>
KM_CTA_INLINE T series(T, T last) {
    return last;
}
template <typename T, typename... Rest>
KM_CTA_INLINE T series(T x, T first, T second, Rest... rest) {
    return first + x * series(x, second, rest...);
}

// 2^n e^r for |r| <= ln(2) / 2. Scaling in two halves reaches infinity and the subnormals.
KM_CTA_INLINE f32 scaled_exp(i32 n, f32 r) {
    const f32 tail = series(r, 1.f / 2, 1.f / 6, 1.f / 24, 1.f / 120, 1.f / 720, 1.f / 5040);
    const f32 value = 1.f + (r + r * r * tail);
    return value * from_bits((n / 2 + 127) << 23) * from_bits((n - n / 2 + 127) << 23);
}

inline f32 exp(f32 x) {
    if (is_nan(x)) return x;
    if (size_bits(x) > bits_of(110.f)) return bits_of(x) & kSignBit ? 0.f : kInfinity;
    const i32 n = i32(x * 1.44269504f + with_sign_of(x, 0.5f));
    // ln(2) in two parts, of which the first multiplies exactly.
    return scaled_exp(n, x - f32(n) * 0.693359375f + f32(n) * 2.12194440e-4f);
}

// A positive, finite number as `near_one * 2^power`.
struct Scaled {
    f32 near_one;
    i32 power;
};

KM_CTA_INLINE Scaled scaled(f32 x) {
    const Unpacked given = unpacked(bits_of(x));
    const i32 above_root_two = given.significand > 0xB504F3;
    return {from_bits(given.significand + ((126 - above_root_two) << 23)),
            given.exponent - 127 + above_root_two};
}

// log(m) = 2 atanh((m - 1) / (m + 1))
inline f32 log(f32 x) {
    if (size_bits(x) == 0) return -kInfinity;
    if (bits_of(x) >= kInfinityBits) return bits_of(x) == kInfinityBits ? x : kNan;
    const Scaled given = scaled(x);
    const f32 s = divide(given.near_one - 1.f, given.near_one + 1.f);
    const f32 tail = s * s * series(s * s, 2.f / 3, 2.f / 5, 2.f / 7, 2.f / 9);
    return f32(given.power) * 0.693147181f + (2.f * s + s * tail);
}

inline f32 rsqrt(f32 x) { return divide(1.f, sqrt(x)); }

inline f32 tanh(f32 x) {
    const f32 square = x * x;
    if (size_bits(x) < bits_of(0.75f)) {  // Lambert's continued fraction
        return x * divide(series(square, 945.f, 105.f, 1.f), series(square, 945.f, 420.f, 15.f));
    }
    return with_sign_of(x, 1.f - divide(2.f, exp(2.f * abs(x)) + 1.f));
}

// sin(x + quarters * pi / 2)
inline f32 turned_sine(f32 x, i32 quarters) {
    if (size_bits(x) >= kInfinityBits) return kNan;
    if (size_bits(x) > bits_of(0x1p30f)) x = modulo(x, 6.28318531f);
    const i32 turns = i32(double(x) * 0.6366197723675814 + double(with_sign_of(x, 0.5f)));
    // pi / 2 in two parts, of which the first multiplies exactly.
    const f32 r = f32(double(x) - turns * 0x1.921fb4p0 - turns * 7.549789954891882e-8);
    const f32 square = r * r;
    quarters += turns;
    const f32 value =
        quarters & 1
            ? series(square, 1.f, -1.f / 2, 1.f / 24, -1.f / 720, 1.f / 40320, -1.f / 3628800)
            : r * series(square, 1.f, -1.f / 6, 1.f / 120, -1.f / 5040, 1.f / 362880);
    return quarters & 2 ? -value : value;
}
inline f32 sin(f32 x) { return turned_sine(x, 0); }
inline f32 cos(f32 x) { return turned_sine(x, 1); }

// In double precision, because the exponent magnifies the logarithm's error.
inline f32 positive_power(f32 x, f32 y) {
    constexpr double kLogTwo = 0.6931471805599453;
    const Scaled given = scaled(x);
    const double s = (double(given.near_one) - 1) / (double(given.near_one) + 1);
    const double rest = s * series(s * s, 2., 2. / 3, 2. / 5, 2. / 7, 2. / 9, 2. / 11);
    const double t = double(y) * (given.power * kLogTwo + rest);
    if (t > 110 || t < -110) return t > 0 ? kInfinity : 0.f;
    const i32 n = i32(t * (1 / kLogTwo) + (t > 0 ? 0.5 : -0.5));
    return scaled_exp(n, f32(t - n * kLogTwo));
}

// The special cases are C's.
inline f32 pow(f32 x, f32 y) {
    if (y == 0.f || x == 1.f) return 1.f;
    if (is_nan(x) || is_nan(y)) return kNan;
    const f32 size = abs(x);
    const bool whole = round(y) == y, extreme = size == 0.f || size == kInfinity;
    if (x < 0.f && !whole && !extreme) return kNan;
    const f32 value = size == 1.f                ? 1.f
                      : !extreme                 ? positive_power(size, y)
                      : (size == 0.f) == (y < 0) ? kInfinity
                                                 : 0.f;
    return whole && abs(y) < 0x1p24f && i32(y) % 2 ? with_sign_of(x, value) : value;
}

}  // namespace km::cta
