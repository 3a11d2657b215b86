// SFPI's functions on the parts of a float, on bits, on order and across lanes.
#pragma once

#include <utility>

#include "komorebi/virtual/sfpi/conditions.h"

namespace sfpi {

enum class ExponentMode { Unbiased, Biased };
enum class MantissaMode { FractionOnly, WithUnitBit, ImplicitOne = WithUnitBit };
enum class LdexpMode { Correct, Fast };
enum class LZMode { All, IgnoreSign };
enum class ShiftMode { Logical, Arithmetic };
enum class FractionalHalf { Low, High };
enum class RecipMode { All, IfNegative };

namespace impl_ {
constexpr uint32_t kSign = 0x80000000, kExponent = 0x7f800000, kFraction = 0x7fffff;
template <class T>
concept HasSignBit = OneOf<T, vFloat, vSMag>;
template <class T>
concept Ordered = OneOf<T, vFloat, vSMag, vMag>;
KM_LACKING void approx_recip_IfNegative();
}  // namespace impl_

sfpi_inline vInt exexp(vFloat x, ExponentMode mode = ExponentMode::Unbiased) {
    return impl_::with(impl_::Sfpi::kExponent, mode == ExponentMode::Biased ? 0 : 127, x);
}
sfpi_inline vMag exman(vFloat x, MantissaMode mode = MantissaMode::FractionOnly) {
    return vMag(impl_::with(impl_::Sfpi::kFraction, uint32_t(mode) << 23, x));
}
sfpi_inline vUInt exsgn(impl_::OneOf<vFloat, vInt, vSMag> auto x) { return as<vUInt>(x) >> 31; }

sfpi_inline vFloat setexp(vFloat x, vInt biased) {
    return impl_::make(impl_::Sfpi::kSetExponent, x, biased);
}
sfpi_inline vFloat addexp(vFloat x, int more) {
    return impl_::with(impl_::Sfpi::kAddExponent, more, x);
}
sfpi_inline vFloat copyexp(vFloat x, vFloat from) {
    return impl_::with(impl_::Sfpi::kCopyBits, impl_::kExponent, x, from);
}
sfpi_inline vFloat copyman(vFloat x, vFloat from) {
    return impl_::with(impl_::Sfpi::kCopyBits, impl_::kFraction, x, from);
}
sfpi_inline vFloat setman(vFloat x, impl_::OneOf<vUInt, vSMag> auto fraction) {
    return copyman(x, as<vFloat>(fraction));
}
// One that fits the instruction's 12 bits goes to the top of the fraction.
sfpi_inline vFloat setman(vFloat x, unsigned fraction) {
    return setman(x, vUInt(fraction < 1 << 12 ? fraction << 11 : fraction));
}
sfpi_inline vFloat ldexp(vFloat x, vInt power, LdexpMode mode = LdexpMode::Correct) {
    if (mode == LdexpMode::Fast) return setexp(x, exexp(x, ExponentMode::Biased) + power);
    return x * setexp(0.0f, power + 127);
}
sfpi_inline vFloat ldexp(vFloat x, int power, LdexpMode mode = LdexpMode::Correct) {
    return mode == LdexpMode::Fast ? addexp(x, power) : ldexp(x, vInt(power));
}

template <impl_::HasSignBit T>
sfpi_inline T setsgn(T x, int sign) {
    return T(impl_::with(impl_::Sfpi::kSetSign, sign, x));
}
sfpi_inline vSMag setsgn(impl_::OneOf<vUInt> auto x, int sign) {
    return setsgn(as<vSMag>(x), sign);
}
template <impl_::HasSignBit T>
sfpi_inline T copysgn(T x, impl_::OneOf<vFloat, vInt, vSMag> auto from) {
    return T(impl_::with(impl_::Sfpi::kCopyBits, impl_::kSign, x, from));
}
sfpi_inline vSMag copysgn(impl_::OneOf<vUInt> auto x, vInt from) {
    return copysgn(as<vSMag>(x), from);
}
// From each lane's lowest bit.
template <impl_::HasSignBit T>
sfpi_inline T setsgn2(T x, impl_::OneOf<vInt, vUInt, vSMag> auto sign) {
    return copysgn(x, as<vInt>(sign) << 31);
}

sfpi_inline vFloat abs(vFloat x) { return impl_::make(impl_::Sfpi::kAbs, x); }
sfpi_inline vMag abs(impl_::OneOf<vInt> auto x) {
    return vMag(impl_::make(impl_::Sfpi::kAbsInteger, x));
}
sfpi_inline vMag abs(impl_::OneOf<vSMag> auto x) { return as<vMag>(setsgn(x, 0)); }

sfpi_inline vMag lz(impl_::OneOf<vInt, vUInt, vSMag> auto x, LZMode mode = LZMode::All) {
    return vMag(impl_::with(impl_::Sfpi::kLeadingZeros, ~0u >> uint32_t(mode), x));
}
// To the left, or to the right by a negative amount.
template <impl_::OneOf<vInt, vUInt> T>
sfpi_inline impl_::Joint<T> shft(T x, vInt by, ShiftMode mode = ShiftMode(impl_::Signed<T>)) {
    return impl_::with(impl_::Sfpi::kShift, uint32_t(mode), x, by);
}
// Of the two operands' low 23 bits.
sfpi_inline vMag fractional_mul(impl_::OneOf<vFloat, vUInt, vSMag> auto a,
                                impl_::OneOf<vFloat, vUInt, vSMag> auto b,
                                FractionalHalf half = FractionalHalf::Low) {
    return vMag(impl_::with(impl_::Sfpi::kMultiplyFractions, 23 * uint32_t(half), a, b));
}

sfpi_inline vBool is_finite(vFloat x) { return exexp(x) < 128; }
sfpi_inline vBool is_nan(vFloat x) { return !is_finite(x) && exman(x); }
sfpi_inline vBool is_inf(vFloat x) { return !is_finite(x) && !exman(x); }
sfpi_inline vBool is_normal(vFloat x) { return is_finite(x) && exexp(x, ExponentMode::Biased); }
sfpi_inline vBool is_subnormal(vFloat x) { return !exexp(x, ExponentMode::Biased) && exman(x); }
sfpi_inline vBool is_zero(vFloat x) { return !(as<vUInt>(x) << 1); }
sfpi_inline vBool is_neg(vFloat x) { return as<vInt>(x) < 0; }
sfpi_inline vBool is_pos(vFloat x) { return !is_neg(x); }

// `larger_first` has a bit or a byte for each of the four rows of lanes.
template <impl_::Ordered T>
sfpi_inline std::pair<T, T> min_max(T a, T b, uint32_t larger_first = 0) {
    const uint32_t rows = larger_first < 16 ? larger_first : (larger_first & 0x08040201) % 255;
    const T first(impl_::with(impl_::Sfpi::kFirstOfTwo, rows, a, b));
    return {first, T(impl_::with(impl_::Sfpi::kSecondOfTwo, rows, a, b))};
}
template <impl_::Ordered T>
sfpi_inline T min(T a, T b) {
    return T(impl_::with(impl_::Sfpi::kFirstOfTwo, 0, a, b));
}
template <impl_::Ordered T>
sfpi_inline T max(T a, T b) {
    return T(impl_::with(impl_::Sfpi::kFirstOfTwo, 0xf, a, b));
}
template <impl_::Ordered T>
sfpi_inline T clamp(T x, T least, T most) {
    return min(max(x, least), most);
}
sfpi_inline vFloat min(vFloat a, float b) { return min(a, vFloat(b)); }
sfpi_inline vFloat max(vFloat a, float b) { return max(a, vFloat(b)); }
sfpi_inline vFloat clamp(vFloat x, float least, float most) { return min(max(x, least), most); }
sfpi_inline vFloat symmetric_clamp(vFloat x, float most) { return copysgn(min(abs(x), most), x); }
sfpi_inline vFloat rectified_linear_unit(vFloat x) { return max(x, 0.0f); }

namespace impl_ {
// The unit orders by sign and magnitude, so it sorts words that have their top bit backwards.
sfpi_inline vUInt bounded(vUInt x, unsigned bound, bool from_below) {
    const bool is_high = bound & kSign;
    const sfpu_t chosen = with(Sfpi::kFirstOfTwo, from_below == is_high ? 0 : 0xf, is_high ? x : ~x,
                               constant(is_high ? bound : ~bound));
    return is_high ? chosen : make(Sfpi::kInvert, chosen);
}
}  // namespace impl_
sfpi_inline vUInt min(impl_::OneOf<vUInt> auto x, unsigned most) {
    return impl_::bounded(x, most, false);
}
sfpi_inline vUInt max(impl_::OneOf<vUInt> auto x, unsigned least) {
    return impl_::bounded(x, least, true);
}
sfpi_inline vUInt clamp(impl_::OneOf<vUInt> auto x, unsigned least, unsigned most) {
    return min(max(x, least), most);
}

template <impl_::Vector T>
sfpi_inline void swap(T& a, T& b) {
    const T first = a;
    a = b, b = first;
}

// Good to 7 bits.
sfpi_inline vFloat approx_recip(vFloat x, RecipMode mode = RecipMode::All) {
    if (mode != RecipMode::All) impl_::approx_recip_IfNegative();
    return impl_::make(impl_::Sfpi::kReciprocal, x);
}
KM_LACKING vFloat approx_exp(vFloat);
sfpi_inline vInt rand() { return impl_::make(impl_::Sfpi::kRandom); }

// The coefficients begin with the constant term.
sfpi_inline vFloat polynomial(vFloat) { return 0.0f; }
sfpi_inline vFloat polynomial(vFloat x, auto first, auto... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return first;
    } else {
        return x * polynomial(x, rest...) + first;
    }
}

// Each row of eight lanes moves up by one lane. Its last comes round, or else a zero comes in.
sfpi_inline impl_::sfpu_t subvec_shflror1(const impl_::vVal& x) {
    return impl_::make(impl_::Sfpi::kRotate, x);
}
sfpi_inline impl_::sfpu_t subvec_shflshr1(const impl_::vVal& x) {
    return impl_::make(impl_::Sfpi::kSlide, x, impl_::constant(0));
}
// Row j of vector i changes places with row i of vector j.
template <impl_::Variable T>
sfpi_inline void subvec_transp(T& a, T& b, T& c, T& d) {
    const T w = a, x = b, y = c, z = d;
    a = impl_::with(impl_::Sfpi::kTranspose, 0, w, x, y, z);
    b = impl_::with(impl_::Sfpi::kTranspose, 1, w, x, y, z);
    c = impl_::with(impl_::Sfpi::kTranspose, 2, w, x, y, z);
    d = impl_::with(impl_::Sfpi::kTranspose, 3, w, x, y, z);
}

}  // namespace sfpi
