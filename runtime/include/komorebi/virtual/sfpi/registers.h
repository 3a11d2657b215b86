// dst_reg, and the vector unit's constants.
#pragma once

#include "komorebi/virtual/sfpi/types.h"

namespace sfpi {

// clang-format off
enum class DataLayout {
    None = -1, Default, FSrcB, F32, F16a, F16b, I32, U32, U16, U8, SM32, SM16, SM8, M32, LO16, HI16,
};
// clang-format on

constexpr unsigned SFP_LREG_COUNT = 8, SFP_DESTREG_STRIDE = 2, SFP_DESTREG_COUNT = 512;

namespace impl_ {

template <class T>
constexpr DataLayout kUsualLayout = OneOf<T, vFloat16a>   ? DataLayout::F16a
                                    : OneOf<T, vFloat16b> ? DataLayout::F16b
                                    : OneOf<T, vFloat>    ? DataLayout::FSrcB
                                    : OneOf<T, vInt>      ? DataLayout::I32
                                    : OneOf<T, vUInt16>   ? DataLayout::U16
                                    : OneOf<T, vUInt>     ? DataLayout::U32
                                    : OneOf<T, vSMag16>   ? DataLayout::SM16
                                                          : DataLayout::SM32;

// What a template that is never used may mention.
KM_LACKING void this_DataLayout();
KM_LACKING void an_address_mode_of_dst_reg();

// What integers can be combined with, though it is no vector until it is loaded.
struct Place {};

template <DataLayout kAsked = DataLayout::Default>
class DestVector : public Place {
public:
    sfpi_inline constexpr explicit DestVector(int index) : index_(index) {}
    DestVector(const DestVector&) = default;
    void operator=(const DestVector&) const = delete;  // say which type it is copied as

    template <DataLayout kOther = kAsked>
    sfpi_inline DestVector<kOther> mode(int address_mode = -1) const {
        constexpr int kStaysPut = 7;
        if (address_mode >= 0 && address_mode != kStaysPut) an_address_mode_of_dst_reg();
        return DestVector<kOther>(index_);
    }

    template <Vector T>
        requires(!__is_same(T, vVal))
    sfpi_inline operator T() const {
        const sfpu_t lanes{km::detail::issue(Sfpi::kLoad, layout_for<T>(), index_)};
        return T(recoded<T>(lanes, OneOf<T, vSMag>));
    }
    template <Vector T>
    sfpi_inline void operator=(T value) const {
        const sfpu_t lanes = recoded<T>(value.get(), OneOf<T, vInt>);
        km::detail::issue(Sfpi::kStore, layout_for<T>(), index_, lanes.km_lanes);
    }
    sfpi_inline void operator=(Number auto value) const { *this = vFloat(value); }
    sfpi_inline void operator=(OneOf<sFloat16a, sFloat16b> auto value) const {
        *this = vFloat(value);
    }
    template <class Constant>
    sfpi_inline void operator=(const Constant& value) const
        requires requires { typename Constant::Type; }
    {
        *this = value.operator typename Constant::Type();
    }

private:
    template <class T>
    static constexpr DataLayout kLayout = kAsked == DataLayout::Default ? kUsualLayout<T> : kAsked;

    template <class T>
    sfpi_inline static Layout layout_for() {
        using enum DataLayout;
        static_assert(OneOf<T, vFloat> == (kLayout<T> < I32),
                      "this DataLayout is for another type");
        if constexpr (kLayout<T> == F32) return Layout::kFloat32;
        if constexpr (kLayout<T> == F16b) return Layout::kBfloat16;
        if constexpr (kLayout<T> == I32 || kLayout<T> == SM32) return Layout::kInt32;
        if constexpr (kLayout<T> == U32 || kLayout<T> == M32) return Layout::kUint32;
        if constexpr (kLayout<T> == U16) return Layout::kUint16;
        if constexpr (kLayout<T> != FSrcB) this_DataLayout();
        return Layout::kFloat;
    }

    // Where the type and the layout write negative integers differently.
    template <class T>
    sfpi_inline static sfpu_t recoded(sfpu_t lanes, bool to_magnitude) {
        constexpr bool kDiffer = (OneOf<T, vInt> && kLayout<T> == DataLayout::SM32) ||
                                 (OneOf<T, vSMag> && kLayout<T> == DataLayout::I32);
        if constexpr (!kDiffer) return lanes;
        return make(to_magnitude ? Sfpi::kToSignAndMagnitude : Sfpi::kFromSignAndMagnitude, lanes);
    }

    int index_;
};

struct Dest {
    sfpi_inline constexpr DestVector<> operator[](int index) const { return DestVector<>(index); }
    sfpi_inline void operator+=(int count) const { km::detail::issue(Sfpi::kAdvance, count); }
    sfpi_inline void operator++() const { *this += 1; }
    sfpi_inline void operator++(int) const { *this += 1; }
};

template <class T>
struct Constant : Place {
    using Type = T;

    sfpi_inline operator T() const { return with(op, given); }

    Sfpi op;
    uint32_t given;
};

template <class T>
struct ProgrammedConstant : Constant<T> {
    constexpr ProgrammedConstant(uint32_t which) : Constant<T>{{}, Sfpi::kGetConstant, which} {}
    void operator=(const ProgrammedConstant&) = delete;

    template <class Value>
    sfpi_inline void operator=(Value value) const {
        with(Sfpi::kSetConstant, this->given, T(value));
    }
};

}  // namespace impl_

constexpr impl_::Dest dst_reg;

// Only a hint to Tenstorrent's compiler.
struct lreg_pressure {
    constexpr lreg_pressure(bool /*is_high*/ = true) {}
};

// The float and the integer of one number are the same register.
constexpr impl_::ProgrammedConstant<vFloat> vConstFloatPrgm0{0}, vConstFloatPrgm1{1},
    vConstFloatPrgm2{2};
constexpr impl_::ProgrammedConstant<vInt> vConstIntPrgm0{0}, vConstIntPrgm1{1}, vConstIntPrgm2{2};
// Twice each lane's number.
constexpr impl_::Constant<vInt> vConstTileId{{}, impl_::Sfpi::kLaneNumber, 0};

}  // namespace sfpi
