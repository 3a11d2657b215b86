// The functions that tt-metal builds from the vector unit's instructions, for one value.
//
// Where tt-metal's routine is coarse enough to see in a bfloat16, this follows its method and
// coefficients. The other routines are stood in for by the true function.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "card/math/tile.hpp"

namespace km::math::function {

constexpr uint32_t kFractionBits = 0x7fffff;

// Rounded once, which is quicker than `partly_fused` and seldom differs. The product fits a double.
inline float multiply_add(float a, float b, float c) { return double{a} * b + c; }

// A product is a multiply-add of +0, so a zero factor never gives -0.
inline float times(float a, float b) { return multiply_add(a, b, 0); }

// The unit's arithmetic makes one NaN, and no denormals.
inline uint32_t word_of_result(float value) {
    return is_nan(as_word(value)) ? 0x7fc00000 : flushed(as_word(value));
}

// Random bits, which are the same for the same `count`.
constexpr uint32_t noise(uint64_t count) {
    uint64_t mixed = count + 1;
    for (int round = 0; round < 3; ++round) mixed = (mixed ^ mixed >> 29) * 0x9e3779b97f4a7c15;
    return mixed >> 32;
}

// Blackhole's multiply-add is only partly fused. Of the product it keeps three bits beyond a
// float's, the last of which says whether any more were lost.
inline uint32_t partly_fused(uint32_t x, uint32_t y, uint32_t z) {
    constexpr int kSpare = 3, kPoint = 23 + kSpare;
    const auto digits = [](uint32_t word) -> uint64_t {
        return exponent_of(word) ? (word & kFractionBits) | 1 << 23 : 0;
    };
    // What is shifted out altogether leaves no trace.
    const auto cut = [](uint64_t bits, int by) -> int64_t {
        const uint64_t kept = by < 48 ? bits >> by : 0;
        return kept ? kept | (kept << by != bits) : 0;
    };
    const uint32_t product_sign = (x ^ y) & kSignBit;
    const int product_exponent = exponent_of(x) + exponent_of(y) - 127;
    const uint64_t product = cut(digits(x) * digits(y), 23 - kSpare), addend = digits(z) << kSpare;

    if (std::max({exponent_of(x), exponent_of(y), exponent_of(z)}) == 255) {
        const auto value = [](uint32_t word) { return as_float(flushed(word)); };
        return word_of_result(multiply_add(value(x), value(y), value(z)));
    }
    if (product_exponent >= 255) return product_sign | kInfinity;
    if (!product || product_exponent < 0) return addend ? z : z & product_sign;

    int exponent = std::max(product_exponent, exponent_of(z));
    const int64_t sum = cut(product, exponent - product_exponent) * (product_sign ? -1 : 1) +
                        cut(addend, exponent - exponent_of(z)) * (z & kSignBit ? -1 : 1);
    if (!sum) return z & product_sign;
    const uint32_t sign = sum < 0 ? kSignBit : 0;
    const uint64_t size = std::abs(sum);
    int excess = int(std::bit_width(size)) - 1 - kPoint;
    exponent += excess;
    if (exponent >= 255) return sign | kInfinity;
    if (exponent <= 0) exponent = 0, ++excess;  // it may yet round up to the least normal number
    const uint32_t bits = excess > 0 ? cut(size, excess) : size << -excess;
    const uint32_t below = exponent << 23 | (bits >> kSpare & kFractionBits);
    return sign | flushed(below + (bits % 8 + below % 2 > 4));
}

inline float partly_fused(float a, float b, float c) {
    return as_float(partly_fused(as_word(a), as_word(b), as_word(c)));
}

constexpr bool is_zero(uint32_t word) { return !(word & ~kSignBit); }
constexpr bool is_below(uint32_t a, uint32_t b) { return rank_of(a) < rank_of(b); }
constexpr uint32_t larger(uint32_t a, uint32_t b) { return is_below(a, b) ? b : a; }
constexpr uint32_t smaller(uint32_t a, uint32_t b) { return is_below(a, b) ? a : b; }

inline uint32_t within_one(float x) { return larger(smaller(word_of_result(x), as_word(1)), 0); }

// `step` is 1 for a float32, and the last place's for a bfloat16.
inline uint32_t next_after(uint32_t from, uint32_t to, uint32_t step) {
    if (is_nan(from) || is_nan(to)) return word_of_result(NAN);
    if (is_zero(from)) return is_zero(to) ? to : (to & kSignBit) | step;
    if (from == to) return from;
    return is_below(from, to) == bool(from & kSignBit) ? from - step : from + step;
}

// As ckernel::RoundingMode says.
inline float whole_part(float x, uint32_t mode) {
    return mode == 1 ? std::trunc(x) : mode == 2 ? std::floor(x) : x;
}

inline float round_to_decimals(float x, int32_t decimals) {
    const auto power_of_ten = [](double n) { return as_float(word_of_result(std::pow(10.0, n))); };
    const float scaled = as_float(word_of_result(times(x, power_of_ten(decimals))));
    return times(std::nearbyint(scaled), power_of_ten(-double(decimals)));
}

inline float power_by_squaring(float x, uint32_t exponent) {
    if (!exponent) return 1;
    float power = x;
    for (--exponent; exponent; exponent /= 2, x = as_float(word_of_result(x * x))) {
        if (exponent & 1) power = as_float(word_of_result(times(power, x)));
    }
    return power;
}

// Of the two magnitudes. The quotient comes from the reciprocal that the init was given.
inline float rest_of(float x, float divisor, float reciprocal) {
    x = std::abs(x), divisor = std::abs(divisor);
    const float guess = std::trunc(x * std::abs(reciprocal));
    const float rest = partly_fused(guess * divisor > x ? 1 - guess : -guess, divisor, x);
    return divisor == 0 ? NAN : rest < divisor ? rest : rest - divisor;
}

// From a remainder with the dividend's sign to one with the divisor's.
template <class Number>
Number like_divisor(Number rest, Number divisor) {
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

constexpr float kPowerAtZero = 1.0017248f;

// 2^(biased - 127), with a parabola for 2^fraction: 0.2% off at worst. A NaN gives infinity.
inline float exp2_for_bfloat16(float biased, float at_zero) {
    const float limited = biased < 255 ? std::max(biased, 0.0f) : 255;
    const int32_t fixed_point = limited * 0x1p23f;
    const float fraction = fixed_point & 0x7fffff;
    const float slope = multiply_add(fraction, 4.79175014e-15f, 7.83963549e-8f);
    const uint32_t power = as_word(multiply_add(slope, fraction, at_zero));
    return as_float((fixed_point & kInfinity) | (power & 0x7fffff));
}

inline float exp_for_bfloat16(float x, float at_zero = 1.001953125f) {
    return exp2_for_bfloat16(multiply_add(x, 1.44269502f, 127), at_zero);
}

// Schraudolph's method: a linear function of x, read as a float's bits. 3% off.
inline float exp_by_line(float x, float scale, float most) {
    const float line = multiply_add(x, 256 * 1.44269502f * scale, 32500.818359375f);
    const uint32_t bits = std::abs(line) < most ? std::abs(double{line}) + 0.5 : most;
    return as_float(bits << 15 | (bits && line < 0 ? kSignBit : 0));
}

inline float exp_approximate(float x, float scale) {
    const float least = -88.5f / scale;
    return std::abs(exp_by_line(is_below(as_word(x), as_word(least)) ? least : x, scale, 65535));
}

// Below -88 its result is negative, for the packer's ReLU to clear. Above 0.72 it is stuck at 2.
inline float exp_unclamped(float x, float scale) { return exp_by_line(x, scale, 32767); }

// The unit's table: the reciprocal of the middle of x's bfloat16 step, to 7 bits.
inline float recip_approximate(float x) {
    const uint32_t word = as_word(x);
    const int32_t exponent = exponent_of(word);
    const uint32_t fraction = (131072 / (257 + 2 * (word >> 16 & 0x7f)) + 1) / 2 - 128;
    const uint32_t magnitude = exponent < 253 ? (253 - exponent) << 23 | fraction << 16 : 0;
    return as_float((word & kSignBit) | (exponent ? magnitude : kInfinity));
}

// Newton's method starts from that table, so it too gives 0 for 2^126 and beyond, NaN included.
inline float recip(float x) { return std::abs(x) < 0x1p126f ? 1 / x : std::copysign(0.0f, x); }

// A guess made from the bits, and one step of refinement.
inline float rsqrt_approximate(float x) {
    if (!std::isnormal(x) || x < 0) return 1 / std::sqrt(x);
    const float guess = as_float(0x5f0b3892 - (as_word(x) >> 1));
    return guess * multiply_add(-guess, x * guess, 1.89099015f);
}

inline float sqrt_approximate(float x) {
    return std::isnormal(x) && x > 0 ? x * rsqrt_approximate(x) : std::sqrt(x);
}

inline float exp(float x) { return std::exp(double{x}); }

inline float sigmoid(float x, bool wide_dest) {
    if (wide_dest) return recip(1 + exp(-x));
    const float denominator = 1 + exp_for_bfloat16(-x, kPowerAtZero);
    const float guess = recip_approximate(denominator);
    return guess == 0 ? 0 : guess * multiply_add(-denominator, guess, 2);
}

inline float gelu(float x) {
    if (x < -5.54259443f) return 0;  // where the normal distribution's tail is below 2^-26
    return 0.5 * x * std::erfc(x * -0.70710678118654752);
}

// The table instruction: a straight line in |x| for each of its ranges.
struct Piece {
    float end, slope, intercept;
};

template <size_t kPieces>
float piecewise(const std::array<Piece, kPieces>& pieces, float x) {
    const float magnitude = std::abs(x);
    const Piece& piece = *std::find_if(pieces.begin(), pieces.end() - 1,
                                       [=](const Piece& next) { return magnitude < next.end; });
    return multiply_add(piece.slope, magnitude, piece.intercept);
}

// The table holds 10 bits of each fraction.
constexpr Piece half_precision(float end, float slope, float intercept) {
    return {end, as_float(rounded_away(as_word(slope), 10)),
            as_float(rounded_away(as_word(intercept), 10))};
}

inline float gelu_approximate(float x) {
    static constexpr std::array kPieces = {
        half_precision(0.5f, 0.1928f, -0.00010443f), half_precision(1, 0.4939f, -0.1604f),
        half_precision(1.5f, 0.6188f, -0.2795f),     half_precision(2, 0.6099f, -0.2635f),
        half_precision(3, 0.5402f, -0.1194f),        half_precision(INFINITY, 0.5f, 0)};
    return multiply_add(x, 0.5f, piecewise(kPieces, x));
}

inline float tanh_approximate(float x) {
    static constexpr std::array kPieces = {
        half_precision(0.5f, 0.96191f, 0),        half_precision(1, 0.57617f, 0.19287f),
        half_precision(1.5f, 0.28711f, 0.48193f), half_precision(2, 0.096436f, 0.76807f),
        half_precision(3, 0.039063f, 0.88281f),   half_precision(INFINITY, 0, 1)};
    return std::copysign(piecewise(kPieces, x), x);
}

inline float sigmoid_approximate(float x) {
    static constexpr std::array kPieces = {
        Piece{1, 29 / 128.0f, 0}, Piece{2, 17 / 64.0f, -3 / 64.0f}, Piece{INFINITY, 0, 0.5f}};
    return std::copysign(piecewise(kPieces, x), x) + 0.5f;
}

}  // namespace km::math::function
