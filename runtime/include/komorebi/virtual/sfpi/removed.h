// Names that older kernels and tutorials use, and that today's SFPI refuses.
#pragma once

#include "komorebi/virtual/sfpi/conversions.h"
#include "komorebi/virtual/sfpi/library.h"

namespace sfpi {

KM_REMOVED("0.0f")
constexpr impl_::Constant<vFloat> vConst0{{}, impl_::Sfpi::kConstant, 0};
KM_REMOVED("1.0f")
constexpr impl_::Constant<vFloat> vConst1{{}, impl_::Sfpi::kConstant, impl_::float_as_uint(1)};
KM_REMOVED("-1.0f")
constexpr impl_::Constant<vFloat> vConstNeg1{{}, impl_::Sfpi::kConstant, impl_::float_as_uint(-1)};
KM_REMOVED("0.8373f")
constexpr impl_::Constant<vFloat> vConst0p8373{
    {}, impl_::Sfpi::kConstant, impl_::float_as_uint(0.8373f)};

template <impl_::Vector To>
KM_REMOVED("as<Type>(x)")
sfpi_inline To reinterpret(impl_::vVal x) {
    return as<To>(x);
}
template <impl_::Vector T>
KM_REMOVED("copysgn, for a sign that comes from a vector")
sfpi_inline T setsgn(T x, impl_::Vector auto from) {
    return as<T>(copysgn(as<vFloat>(x), as<vFloat>(from)));
}
KM_REMOVED("exexp(x, ExponentMode::Biased)")
sfpi_inline vInt exexp_nodebias(vFloat x) { return exexp(x, ExponentMode::Biased); }
KM_REMOVED("exman(x, MantissaMode::WithUnitBit)")
sfpi_inline vInt exman8(vFloat x) { return exman(x, MantissaMode::WithUnitBit); }
KM_REMOVED("exman(x)")
sfpi_inline vInt exman9(vFloat x) { return exman(x); }
KM_REMOVED("lz(x, LZMode::IgnoreSign)")
sfpi_inline vInt lz_nosgn(impl_::vVal x) { return lz(as<vInt>(x), LZMode::IgnoreSign); }

template <impl_::Vector T>
KM_REMOVED("swap")
sfpi_inline void vec_swap(T& a, T& b) {
    sfpi::swap(a, b);
}
template <impl_::Vector T>
KM_REMOVED("min_max")
sfpi_inline void vec_min_max(T& a, T& b) {
    const auto [least, most] = min_max(as<vFloat>(a), as<vFloat>(b));
    a = as<T>(least), b = as<T>(most);
}

// The mode was once a number.
#define KM_CONVERSION(name, Result, To, From)                         \
    template <class Mode = RoundMode>                                 \
    KM_REMOVED("convert<" #To ">(x, mode)")                           \
    sfpi_inline Result name(impl_::vVal x, Mode mode = Mode(1)) {     \
        return as<Result>(convert<To>(as<From>(x), RoundMode(mode))); \
    }
KM_CONVERSION(int32_to_float, vFloat, vFloat, vSMag)
KM_CONVERSION(float_to_fp16a, vFloat, vFloat16a, vFloat)
KM_CONVERSION(float_to_fp16b, vFloat, vFloat16b, vFloat)
KM_CONVERSION(float_to_uint16, vUInt, vUInt16, vFloat)
KM_CONVERSION(float_to_int16, vInt, vSMag16, vFloat)
KM_CONVERSION(float_to_uint8, vUInt, vUInt8, vFloat)
KM_CONVERSION(float_to_int8, vInt, vSMag8, vFloat)
#undef KM_CONVERSION

}  // namespace sfpi
