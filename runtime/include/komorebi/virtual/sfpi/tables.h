// The table instruction: a straight line in |x| for each of three ranges, or of six.
#pragma once

#include "komorebi/virtual/sfpi/types.h"

namespace sfpi {

enum class LutSign { Retain, Update };
enum class LutMode { Fp8x3, Fp16x3, Fp32x3, Fp16x6_HWM3, Fp16x6_HWM4 };

namespace impl_ {

// Rounded to the nearest, and limited to the format's range. Each has one code for zero.
template <int kBits>
constexpr uint32_t table_code(float value) {
    constexpr int kLost = kBits == 8 ? 19 : 13;
    const uint32_t bits = float_as_uint(value), sign = bits >> 31 << (kBits - 1);
    const uint32_t size = ((bits << 1 >> 1) + (1 << (kLost - 1))) >> kLost;
    const int exponent = size >> (23 - kLost);
    if (kBits == 16)
        return sign | (exponent < 112 ? 0x7c00 : exponent > 142 ? 0x7bff : size - (112 << 10));
    return sign | (exponent < 121   ? 0xff
                   : exponent > 127 ? 0x0f
                                    : (127 - exponent) << 4 | size % 16);
}

enum class Pairing { kLine, kSlopes, kIntercepts };

// Two floats of so many bits in one word.
template <int kBits, Pairing kPairing>
class sLut {
public:
    sfpi_inline explicit sLut(Whole auto first, Whole auto second)
        : word_(kPairing == Pairing::kLine ? first << kBits | second : second << kBits | first) {}
    sfpi_inline sLut(float first, float second)
        : sLut(table_code<kBits>(first), table_code<kBits>(second)) {}
    sfpi_inline uint32_t get() const { return word_; }

private:
    uint32_t word_;
};

template <int kBits, Pairing kPairing>
class vLut : public vVal {
public:
    sfpi_inline explicit vLut(sfpu_t lanes) : vVal(lanes) {}
    sfpi_inline explicit vLut(sLut<kBits, kPairing> pair) : vVal(constant(pair.get())) {}
    sfpi_inline explicit vLut(Whole auto first, Whole auto second)
        : vLut(sLut<kBits, kPairing>(first, second)) {}
    sfpi_inline vLut(float first, float second) : vLut(sLut<kBits, kPairing>(first, second)) {}
};

sfpi_inline vFloat line_at(vFloat x, sfpu_t slope, sfpu_t intercept, LutSign sign) {
    return with(Sfpi::kTableLine, sign == LutSign::Retain ? 1u << 31 : 0, x, slope, intercept);
}

}  // namespace impl_

using sLut8si = impl_::sLut<8, impl_::Pairing::kLine>;
using sLut16si = impl_::sLut<16, impl_::Pairing::kLine>;
using sLut16ss = impl_::sLut<16, impl_::Pairing::kSlopes>;
using sLut16ii = impl_::sLut<16, impl_::Pairing::kIntercepts>;
using vLut8si = impl_::vLut<8, impl_::Pairing::kLine>;
using vLut16si = impl_::vLut<16, impl_::Pairing::kLine>;
using vLut16ss = impl_::vLut<16, impl_::Pairing::kSlopes>;
using vLut16ii = impl_::vLut<16, impl_::Pairing::kIntercepts>;
struct vLut32si {
    sfpi_inline vLut32si(vFloat its_slope, vFloat its_intercept)
        : slope(its_slope), intercept(its_intercept) {}

    vFloat slope, intercept;
};

// The ranges end at 1 and at 2.
template <int kBits>
sfpi_inline vFloat lut(vFloat x, impl_::vLut<kBits, impl_::Pairing::kLine> first,
                       impl_::vLut<kBits, impl_::Pairing::kLine> second,
                       impl_::vLut<kBits, impl_::Pairing::kLine> third,
                       LutSign sign = LutSign::Retain) {
    using namespace impl_;
    constexpr Sfpi kWiden = kBits == 8 ? Sfpi::kTableFloat8 : Sfpi::kTableFloat16;
    const sfpu_t row = make(Sfpi::kTableRow, x, first, second, third);
    return line_at(x, with(kWiden, kBits, row), with(kWiden, 0, row), sign);
}
// The older form, whose vectors hold the bits of a vLut8si.
sfpi_inline vFloat lut(vFloat x, vUInt first, vUInt second, vUInt third) {
    return lut(x, as<vLut8si>(first), as<vLut8si>(second), as<vLut8si>(third));
}
sfpi_inline vFloat lut(vFloat x, vLut32si first, vLut32si second, vLut32si third,
                       LutSign sign = LutSign::Retain) {
    using namespace impl_;
    return line_at(x, make(Sfpi::kTableRow, x, first.slope, second.slope, third.slope),
                   make(Sfpi::kTableRow, x, first.intercept, second.intercept, third.intercept),
                   sign);
}

// The ranges end at 0.5, 1, 1.5, 2, and 3 or 4.
template <LutMode kMode = LutMode::Fp16x6_HWM3>
sfpi_inline vFloat lut(vFloat x, vLut16ss slopes01, vLut16ii intercepts01, vLut16ss slopes23,
                       vLut16ii intercepts23, vLut16ss slopes45, vLut16ii intercepts45,
                       LutSign sign = LutSign::Retain) {
    using namespace impl_;
    static_assert(kMode >= LutMode::Fp16x6_HWM3, "six ranges need a mode for six");
    constexpr uint32_t kLastEnd = float_as_uint(kMode == LutMode::Fp16x6_HWM3 ? 3 : 4);
    const sfpu_t slopes = make(Sfpi::kTableRow, x, slopes01, slopes23, slopes45);
    const sfpu_t intercepts = make(Sfpi::kTableRow, x, intercepts01, intercepts23, intercepts45);
    return line_at(x, make(Sfpi::kTableFloat16, with(Sfpi::kTableHalf, kLastEnd, x, slopes)),
                   make(Sfpi::kTableFloat16, with(Sfpi::kTableHalf, kLastEnd, x, intercepts)),
                   sign);
}

}  // namespace sfpi
