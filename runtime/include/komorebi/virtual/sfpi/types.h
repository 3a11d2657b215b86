// SFPI's vector types.
#pragma once

#include "komorebi/virtual/sfpi/issue.h"

#define sfpi_inline FORCE_INLINE

namespace sfpi {

class vInt;
class vUInt;

namespace impl_ {

using km::abi::Layout;
using km::abi::Sfpi;

// A vector that has no type yet. The debugger knows a handle by the name `km_lanes`.
struct sfpu_t {
    uint32_t km_lanes = 0;
};

class vVal {
public:
    vVal() = default;
    vVal(const vVal&) = default;
    sfpi_inline vVal(sfpu_t lanes) : km_lanes(lanes.km_lanes) {}
    // Only the enabled lanes change.
    sfpi_inline vVal& operator=(const vVal& other) {
        km_lanes = km::detail::issue(Sfpi::kAssign, 0, km_lanes, other.km_lanes);
        return *this;
    }
    sfpi_inline sfpu_t get() const { return {km_lanes}; }

private:
    uint32_t km_lanes = 0;
};

template <class... Operands>
sfpi_inline sfpu_t with(Sfpi op, uint32_t given, Operands... operands) {
    return {km::detail::issue(op, given, vVal(operands).get().km_lanes...)};
}
template <class... Operands>
sfpi_inline sfpu_t make(Sfpi op, Operands... operands) {
    return with(op, 0, operands...);
}
sfpi_inline sfpu_t constant(uint32_t bits) { return with(Sfpi::kConstant, bits); }
sfpi_inline constexpr uint32_t float_as_uint(float value) {
    return __builtin_bit_cast(uint32_t, value);
}

template <class T, class... Bases>
concept OneOf = __is_class(T) && (__is_base_of(Bases, T) || ...);
template <class T>
concept Vector = OneOf<T, vVal>;
template <class T>
concept Whole = __is_integral(T) || __is_enum(T);
template <class T>
concept Number = Whole<T> || __is_floating_point(T);

// Its values take fewer bits than its lanes have.
template <class Wider, class Scalar>
class vNarrow : public Wider {
public:
    vNarrow() = default;
    sfpi_inline explicit vNarrow(sfpu_t lanes) : Wider(lanes) {}
    sfpi_inline explicit vNarrow(Scalar value) : Wider(value) {}
};

}  // namespace impl_

// A 16-bit float's bits.
class sFloat16a {
public:
    sfpi_inline explicit sFloat16a(impl_::Whole auto bits) : bits_(bits) {}
    sfpi_inline uint32_t get() const { return bits_; }

private:
    uint16_t bits_;
};

// A bfloat16's bits, or a float cut to one.
class sFloat16b {
public:
    sfpi_inline explicit sFloat16b(impl_::Whole auto bits) : bits_(bits) {}
    sfpi_inline explicit sFloat16b(float value) : bits_(impl_::float_as_uint(value) >> 16) {}
    sfpi_inline uint32_t get() const { return bits_; }

private:
    uint16_t bits_;
};

class vFloat : public impl_::vVal {
public:
    vFloat() = default;
    sfpi_inline vFloat(impl_::sfpu_t lanes) : vVal(lanes) {}
    sfpi_inline vFloat(float value) : vVal(impl_::constant(impl_::float_as_uint(value))) {}
    sfpi_inline vFloat(sFloat16b value) : vVal(impl_::constant(value.get() << 16)) {}
    // The exponent is only moved, so this form has no zero and no infinity.
    sfpi_inline vFloat(sFloat16a value)
        : vVal(impl_::constant(value.get() >> 15 << 31 | ((value.get() & 0x7fff) + (112 << 10))
                                                             << 13)) {}
};

class vInt : public impl_::vVal {
public:
    vInt() = default;
    sfpi_inline vInt(impl_::sfpu_t lanes) : vVal(lanes) {}
    sfpi_inline vInt(impl_::Whole auto value) : vVal(impl_::constant(value)) {}
    sfpi_inline vInt(impl_::OneOf<vUInt> auto other) : vVal(other) {}
};

class vUInt : public impl_::vVal {
public:
    vUInt() = default;
    sfpi_inline vUInt(impl_::sfpu_t lanes) : vVal(lanes) {}
    sfpi_inline vUInt(impl_::Whole auto value) : vVal(impl_::constant(value)) {}
    sfpi_inline vUInt(impl_::OneOf<vInt> auto other) : vVal(other) {}
};

using vFloat16a = impl_::vNarrow<vFloat, sFloat16a>;
using vFloat16b = impl_::vNarrow<vFloat, sFloat16b>;
using vMag = impl_::vNarrow<vUInt, uint32_t>;  // its top bit is 0
using vUInt16 = impl_::vNarrow<vMag, uint16_t>;
using vUInt8 = impl_::vNarrow<vUInt16, uint8_t>;

// A sign bit and a magnitude.
class vSMag : public impl_::vVal {
public:
    vSMag() = default;
    sfpi_inline explicit vSMag(impl_::sfpu_t lanes) : vVal(lanes) {}
    sfpi_inline explicit vSMag(impl_::Whole auto value)
        : vVal(impl_::constant(value < 0 ? 0x80000000u - value : value)) {}
    sfpi_inline vSMag(impl_::OneOf<vMag> auto other) : vVal(other) {}
};

using vSMag16 = impl_::vNarrow<vSMag, int16_t>;
using vSMag8 = impl_::vNarrow<vSMag16, int8_t>;

// The same bits as another type.
template <impl_::Vector To>
sfpi_inline To as(impl_::vVal value) {
    return To(value.get());
}

}  // namespace sfpi
