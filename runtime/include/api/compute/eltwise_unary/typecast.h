// From one format to another. The template arguments are the numbers of two DataFormats.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

namespace detail {

struct Cast {
    km::abi::VectorOp op = km::abi::VectorOp::kFloatToInt32;
    uint32_t flags = 0;
    bool is_needed = true;  // the unpacker and the packer make some casts by themselves
};

constexpr bool holds_floats(DataFormat format) {
    using enum DataFormat;
    return format == Float32 || format == Float16_b || format == Bfp8_b || format == Bfp4_b;
}

constexpr bool can_cast(DataFormat format) {
    return holds_floats(format) || km::detail::flags_of(format) || format == DataFormat::UInt8;
}

constexpr Cast cast_between(DataFormat from, DataFormat to) {
    using enum DataFormat;
    using enum km::abi::VectorOp;
    constexpr Cast kNone{.is_needed = false};
    const uint32_t source = km::detail::flags_of(from == UInt8 ? UInt32 : from);
    if (holds_floats(from)) {
        if (holds_floats(to))
            return from == Float32 && to == Float16_b ? Cast{kFloatToBfloat16} : kNone;
        return {to == Int32    ? kFloatToInt32
                : to == UInt32 ? kFloatToUint32
                : to == UInt16 ? kFloatToUint16
                               : kFloatToUint8};
    }
    if (holds_floats(to)) {
        return {from == Int32    ? kInt32ToFloat
                : from == UInt16 ? kUint16ToFloat
                                 : kUint32ToFloat,
                source | km::detail::variant_if(to != Float32)};
    }
    if (from == to) return kNone;
    if (to == UInt8 || to == UInt16)
        return {to == UInt8 ? kIntegerToUint8 : kIntegerToUint16, source};
    return from == UInt16 ? Cast{kUint16ToUint32, source} : kNone;
}

}  // namespace detail

template <uint32_t kFrom, uint32_t kTo>
ALWI void typecast_tile_init() {
    constexpr detail::Cast kCast = detail::cast_between(DataFormat(kFrom), DataFormat(kTo));
    km::detail::vector_init(kCast.op);
}

template <uint32_t kFrom, uint32_t kTo, bool kWide = DST_ACCUM_MODE>
ALWI void typecast_tile(uint32_t dest) {
    static_assert(detail::can_cast(DataFormat(kFrom)) && detail::can_cast(DataFormat(kTo)),
                  "a typecast to or from this format is not on the virtual card");
    constexpr detail::Cast kCast = detail::cast_between(DataFormat(kFrom), DataFormat(kTo));
    if constexpr (kCast.is_needed) km::detail::vector_unary<kWide>(kCast.op, dest, 0, kCast.flags);
}

}  // namespace ckernel
