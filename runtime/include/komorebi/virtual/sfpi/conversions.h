// From one type of vector to another, by value.
#pragma once

#include "komorebi/virtual/sfpi/types.h"

namespace sfpi {

// In the order of km::abi::Rounding.
enum class RoundMode { NearestAway, Nearest = NearestAway, NearestStochastic, Zero };

namespace impl_ {

// The bits of a float's fraction, or an integer's largest value.
template <class T>
constexpr uint32_t kRoom = __is_same(T, vFloat16a)   ? 10
                           : __is_same(T, vFloat16b) ? 7
                           : __is_same(T, vUInt16)   ? 0xffff
                           : __is_same(T, vSMag16)   ? 0x7fff
                           : __is_same(T, vUInt8)    ? 0xff
                           : __is_same(T, vSMag8)    ? 0x7f
                                                     : 0;

template <class T>
sfpi_inline uint32_t rounding_to(RoundMode mode) {
    return kRoom<T> << 8 | uint32_t(mode);
}

}  // namespace impl_

template <impl_::Vector To, impl_::Vector From>
sfpi_inline To convert(From x, RoundMode mode = RoundMode::NearestStochastic) {
    using impl_::OneOf, impl_::Sfpi;
    if constexpr (__is_same(To, From)) {
        return x;
    } else if constexpr (OneOf<From, vFloat>) {
        static_assert(impl_::kRoom<To>, "a float converts only to a type of 8 or 16 bits");
        constexpr Sfpi kOp = OneOf<To, vFloat> ? Sfpi::kNarrowFloat : Sfpi::kFloatToInteger;
        return To(impl_::with(kOp, impl_::rounding_to<To>(mode), x));
    } else if constexpr (OneOf<From, vInt>) {
        return convert<To>(vSMag(impl_::make(Sfpi::kToSignAndMagnitude, x)), mode);
    } else if constexpr (OneOf<To, vFloat>) {
        static_assert(OneOf<From, vSMag, vMag>, "a vUInt must be taken as a vMag or a vInt first");
        return convert<To>(vFloat(impl_::with(Sfpi::kIntegerToFloat, uint32_t(mode), x)), mode);
    } else {
        static_assert(__is_same(To, vInt) || __is_same(To, vSMag), "no such conversion");
        return OneOf<From, vSMag> ? To(impl_::make(Sfpi::kFromSignAndMagnitude, x)) : as<To>(x);
    }
}

// These take a sign and a magnitude, despite their type, and first shift it to the right.
sfpi_inline vUInt int32_to_uint8(vInt x, vUInt by, RoundMode mode = RoundMode::NearestStochastic) {
    return impl_::with(impl_::Sfpi::kNarrowInteger, impl_::rounding_to<vUInt8>(mode), x, by);
}
sfpi_inline vInt int32_to_int8(vInt x, vUInt by, RoundMode mode = RoundMode::NearestStochastic) {
    return impl_::with(impl_::Sfpi::kNarrowInteger, impl_::rounding_to<vSMag8>(mode), x, by);
}

}  // namespace sfpi
