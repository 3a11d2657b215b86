// IEEE 754 arithmetic on bit patterns, with RISC-V's five roundings and its flags. Hosts offer
// four roundings at most, and WebAssembly one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

namespace km {

enum Rounding : uint8_t { kToEven, kToZero, kDown, kUp, kToLarger };
enum FloatFlag : uint8_t {
    kInexact = 1,
    kUnderflow = 2,
    kOverflow = 4,
    kByZero = 8,
    kInvalid = 16
};

// A finite number: `digits` times two to the `exponent`. Lost digits show in the lowest bit.
struct Unrounded {
    using Digits = unsigned __int128;
    bool negative;
    Digits digits;
    int exponent;

    int width() const {
        return digits >> 64 ? 64 + std::bit_width(uint64_t(digits >> 64))
                            : std::bit_width(uint64_t(digits));
    }
    // The same number, written with that exponent.
    Unrounded at(int wanted) const {
        const int right = wanted - exponent;
        if (digits == 0 || right >= 128) return {negative, digits != 0, wanted};
        if (right <= 0) return {negative, digits << -right, wanted};
        return {negative, digits >> right | (digits << (128 - right) != 0), wanted};
    }
    Unrounded widened(int bits) const { return at(exponent + width() - bits); }
};

template <typename Bits>
class SoftFloat {
public:
    static constexpr int kFraction = sizeof(Bits) == 4 ? 23 : 52;
    static constexpr Bits kSign = Bits{1} << (sizeof(Bits) * 8 - 1);
    static constexpr Bits kOne = Bits{1} << kFraction;  // the leading digit
    static constexpr Bits kInfinity = kSign - kOne;
    static constexpr Bits kNan = kInfinity | kOne / 2;
    static constexpr int kLeastExponent = 1 - int(kInfinity >> kFraction) / 2 - kFraction;

    SoftFloat(Rounding rounding, uint8_t& flags) : rounding_(rounding), flags_(flags) {}

    static bool is_nan(Bits a) { return (a & ~kSign) > kInfinity; }
    static bool is_signalling(Bits a) { return is_nan(a) && !(a & kOne / 2); }
    static bool is_infinite(Bits a) { return (a & ~kSign) == kInfinity; }
    static bool is_zero(Bits a) { return (a & ~kSign) == 0; }
    static Unrounded unpack(Bits a) {
        const int field = (a & ~kSign) >> kFraction;
        return {(a & kSign) != 0, (a & (kOne - 1)) | (field ? kOne : 0),
                kLeastExponent + std::max(field - 1, 0)};
    }

    Bits nan(bool invalid) {
        flags_ |= invalid ? kInvalid : 0;
        return kNan;
    }

    Bits round(Unrounded value) {
        const Bits sign = value.negative ? kSign : 0;
        if (value.digits == 0) return sign;
        const int natural = value.exponent + value.width() - 1 - kFraction;
        const int exponent = std::max(natural, kLeastExponent);
        const auto [digits, inexact] = round_at(value, exponent);
        if (inexact) {
            const bool carries = round_at(value, natural).first >> (kFraction + 1);
            flags_ |= kInexact | (natural + carries < kLeastExponent ? kUnderflow : 0);
        }
        const auto magnitude = (Unrounded::Digits(exponent - kLeastExponent) << kFraction) + digits;
        if (magnitude < kInfinity) return sign | Bits(magnitude);
        flags_ |= kOverflow | kInexact;
        const bool stays = rounding_ == kToZero || rounding_ == (value.negative ? kUp : kDown);
        return sign | (kInfinity - stays);
    }

    Bits multiply(Bits a, Bits b) { return multiply_add(a, b, (a ^ b) & kSign); }
    Bits add(Bits a, Bits b) { return multiply_add(a, kInfinity / 2 & kInfinity, b); }

    Bits multiply_add(Bits a, Bits b, Bits c) {
        const bool undefined = (is_infinite(a) && is_zero(b)) || (is_zero(a) && is_infinite(b));
        if (undefined || is_nan(a) || is_nan(b) || is_nan(c)) {
            return nan(undefined || is_signalling(a) || is_signalling(b) || is_signalling(c));
        }
        const Bits sign = (a ^ b) & kSign;
        if (is_infinite(a) || is_infinite(b)) {
            return is_infinite(c) && (c & kSign) != sign ? nan(true) : sign | kInfinity;
        }
        if (is_infinite(c)) return c;
        const Unrounded left = unpack(a), right = unpack(b);
        return sum({sign != 0, left.digits * right.digits, left.exponent + right.exponent},
                   unpack(c));
    }

    Bits divide(Bits a, Bits b) {
        if (is_nan(a) || is_nan(b)) return nan(is_signalling(a) || is_signalling(b));
        if ((is_infinite(a) && is_infinite(b)) || (is_zero(a) && is_zero(b))) return nan(true);
        const Bits sign = (a ^ b) & kSign;
        if (is_zero(b) && !is_infinite(a)) flags_ |= kByZero;
        if (is_zero(b) || is_infinite(a)) return sign | kInfinity;
        if (is_zero(a) || is_infinite(b)) return sign;
        const Unrounded top = unpack(a).widened(126), bottom = unpack(b);
        return round({sign != 0, top.digits / bottom.digits | (top.digits % bottom.digits != 0),
                      top.exponent - bottom.exponent});
    }

    Bits square_root(Bits a) {
        if (is_nan(a)) return nan(is_signalling(a));
        if (is_zero(a) || a == kInfinity) return a;
        if (a & kSign) return nan(true);
        Unrounded square = unpack(a).widened(124);
        square = square.at(square.exponent & ~1);
        Unrounded::Digits root = 0;
        for (uint64_t bit = uint64_t{1} << 62; bit; bit >>= 1) {
            if ((root | bit) * (root | bit) <= square.digits) root |= bit;
        }
        return round({false, root | (root * root != square.digits), square.exponent / 2});
    }

    template <typename Integer>
    Integer to_integer(Bits a) {
        using Limits = std::numeric_limits<Integer>;
        const Unrounded value = unpack(a);
        if (value.exponent + value.width() <= 64) {
            const auto [digits, inexact] = round_at(value, 0);
            const __int128 whole = value.negative ? -__int128(digits) : __int128(digits);
            if (whole >= Limits::min() && whole <= Limits::max()) {
                flags_ |= inexact ? kInexact : 0;
                return whole;
            }
        }
        flags_ |= kInvalid;
        return value.negative && !is_nan(a) ? Limits::min() : Limits::max();
    }

    Bits from_integer(__int128 whole) {
        return round({whole < 0, Unrounded::Digits(whole < 0 ? -whole : whole), 0});
    }

    template <typename Other>
    Bits from_other(Other a) {
        using Source = SoftFloat<Other>;
        if (Source::is_nan(a)) return nan(Source::is_signalling(a));
        if (Source::is_infinite(a)) return (a & Source::kSign ? kSign : 0) | kInfinity;
        return round(Source::unpack(a));
    }

private:
    // The digits in units of that exponent, and whether any were lost.
    std::pair<Unrounded::Digits, bool> round_at(Unrounded value, int exponent) const {
        const auto quarters = value.at(exponent - 2).digits;
        const int rest = quarters % 4;
        const auto kept = quarters / 4;
        const bool up = rounding_ == kToEven ? rest + kept % 2 > 2
                        : rounding_ == kToLarger
                            ? rest >= 2
                            : rest && rounding_ == (value.negative ? kDown : kUp);
        return {kept + up, rest != 0};
    }

    Bits sum(Unrounded a, Unrounded b) {
        if (a.digits != 0 && b.digits != 0) {
            const int exponent = std::max(a.widened(126).exponent, b.widened(126).exponent);
            a = a.at(exponent);
            b = b.at(exponent);
        }
        if (a.digits < b.digits) std::swap(a, b);
        const bool alike = a.negative == b.negative;
        a.digits = alike ? a.digits + b.digits : a.digits - b.digits;
        if (a.digits == 0 && !alike) a.negative = rounding_ == kDown;
        return round(a);
    }

    Rounding rounding_;
    uint8_t& flags_;
};

}  // namespace km
