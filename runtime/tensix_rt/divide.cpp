// Division of floats, to nearest with ties to even. It replaces Zig's, which truncates a subnormal
// quotient.

namespace {

template <typename Bits, int kFractionBits>
struct Format {
    static constexpr int kWidth = 8 * sizeof(Bits);
    static constexpr Bits kSign = Bits{1} << (kWidth - 1);
    static constexpr Bits kLeastNormal = Bits{1} << kFractionBits;
    static constexpr Bits kInfinity = kSign - kLeastNormal;
    static constexpr Bits kQuiet = kLeastNormal >> 1;
    static constexpr int kBias = kInfinity >> (kFractionBits + 1);
    static constexpr int kQuotientBytes = kFractionBits / 8 + 1;

    // Leaves the significand of a finite, non-zero size, and returns its exponent.
    static int unpack(Bits& size) {
        int exponent = size >> kFractionBits;
        if (exponent == 0) {
            for (exponent = 1; size < kLeastNormal; size <<= 1) --exponent;
        }
        size = size % kLeastNormal + kLeastNormal;
        return exponent;
    }

    // For a ratio from 1 to under 2: its leading 1, its next bytes, and a bit for any remainder.
    static Bits long_division(Bits top, Bits bottom) {
        // The CPU divides only words, so a double's digit is a guess that may be one too low.
        constexpr int kDropped = kWidth - 32;
        const unsigned divisor = (bottom >> kDropped) + (kDropped > 0);
        Bits quotient = 1, rest = top - bottom;
        for (int byte = 0; byte < kQuotientBytes; ++byte) {
            rest <<= 8;
            unsigned digit = static_cast<unsigned>(rest >> kDropped) / divisor;
            rest -= digit * bottom;
            if (kDropped && rest >= bottom) rest -= bottom, ++digit;
            quotient = quotient << 8 | digit;
        }
        return quotient << 1 | (rest != 0);
    }

    static Bits rounded_shift(Bits value, int places) {
        if (places >= kWidth) return 0;
        return (value + (Bits{1} << (places - 1)) - 1 + (value >> places & 1)) >> places;
    }

    static Bits divide(Bits a, Bits b) {
        const Bits sign = (a ^ b) & kSign;
        Bits top = a & ~kSign, bottom = b & ~kSign;
        if (top > kInfinity) return a | kQuiet;
        if (bottom > kInfinity) return b | kQuiet;
        const bool huge = top == kInfinity || bottom == 0, zero = bottom == kInfinity || top == 0;
        if (huge && zero) return kInfinity | kQuiet;
        if (huge || zero) return sign | (huge ? kInfinity : 0);

        int exponent = unpack(top) - unpack(bottom) + kBias;
        if (top < bottom) top <<= 1, --exponent;
        if (exponent > 2 * kBias) return sign | kInfinity;
        const Bits quotient = long_division(top, bottom);
        constexpr int kSpare = 8 * kQuotientBytes + 1 - kFractionBits;
        if (exponent < 1) return sign | rounded_shift(quotient, kSpare + 1 - exponent);
        // The leading 1 adds itself to the exponent, and so does a carry from the rounding.
        return sign | (rounded_shift(quotient, kSpare) + kLeastNormal * (exponent - 1));
    }
};

}  // namespace

// With software floats, a float is passed just as its bits are.
extern "C" unsigned __divsf3(unsigned a, unsigned b) { return Format<unsigned, 23>::divide(a, b); }

extern "C" unsigned long long __divdf3(unsigned long long a, unsigned long long b) {
    return Format<unsigned long long, 52>::divide(a, b);
}
