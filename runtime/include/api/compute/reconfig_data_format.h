// Changing the format that a source register or the packer is set up for. Given the old buffer
// as well, a call does nothing if the two buffers' formats are the same.
#pragma once

#include "api/compute/pack.h"
#include "komorebi/virtual/compute.h"

namespace ckernel {

namespace detail {

ALWI void expect_floats(uint32_t buffer) {
    if (km::detail::format_of(buffer) != DataFormat::UInt8) return;
    km::detail::stop_for_want_of("A _skip_int8 call on a buffer of uint8");
}

}  // namespace detail

ALWI void reconfig_data_format_srca(uint32_t old_buffer, uint32_t buffer) {
    km::detail::on_unpack(km::abi::kReconfigure, km::abi::Port::kSourceA, old_buffer, buffer);
}
ALWI void reconfig_data_format_srca(uint32_t buffer) {
    reconfig_data_format_srca(km::abi::kNoBuffer, buffer);
}

ALWI void reconfig_data_format_srcb(uint32_t old_buffer, uint32_t buffer) {
    km::detail::on_unpack(km::abi::kReconfigure, km::abi::Port::kSourceB, old_buffer, buffer);
}
ALWI void reconfig_data_format_srcb(uint32_t buffer) {
    reconfig_data_format_srcb(km::abi::kNoBuffer, buffer);
}

template <SrcOrder kOrder = SrcOrder::Regular>
ALWI void reconfig_data_format(uint32_t old_in0, uint32_t in0, uint32_t old_in1, uint32_t in1) {
    if constexpr (kOrder == SrcOrder::Reverse) {
        reconfig_data_format<SrcOrder::Regular>(old_in1, in1, old_in0, in0);
    } else {
        reconfig_data_format_srca(old_in0, in0);
        reconfig_data_format_srcb(old_in1, in1);
    }
}
template <SrcOrder kOrder = SrcOrder::Regular>
ALWI void reconfig_data_format(uint32_t in0, uint32_t in1) {
    reconfig_data_format<kOrder>(km::abi::kNoBuffer, in0, km::abi::kNoBuffer, in1);
}

// These also set the tile's shape, which on the virtual card is always 32 x 32.
template <SrcOrder kOrder = SrcOrder::Regular, class... Buffers>
ALWI void reconfig_full_operand(Buffers... buffers) {
    reconfig_data_format<kOrder>(buffers...);
}
template <class... Buffers>
ALWI void reconfig_full_operand_srca(Buffers... buffers) {
    reconfig_data_format_srca(buffers...);
}
template <class... Buffers>
ALWI void reconfig_full_operand_srcb(Buffers... buffers) {
    reconfig_data_format_srcb(buffers...);
}

// And these only the shape.
template <SrcOrder kOrder = SrcOrder::Regular>
ALWI void reconfig_tile_shape(uint32_t, uint32_t, uint32_t = 0, uint32_t = 0) {}
ALWI void reconfig_tile_shape_srca(uint32_t, uint32_t = 0) {}
ALWI void reconfig_tile_shape_srcb(uint32_t, uint32_t = 0) {}

// These leave out the switch between integer and float arithmetic.
template <SrcOrder kOrder = SrcOrder::Regular, class... Buffers>
ALWI void reconfig_data_format_skip_int8(Buffers... buffers) {
    (detail::expect_floats(buffers), ...);
    reconfig_data_format<kOrder>(buffers...);
}
template <class... Buffers>
ALWI void reconfig_data_format_srca_skip_int8(Buffers... buffers) {
    (detail::expect_floats(buffers), ...);
    reconfig_data_format_srca(buffers...);
}
template <class... Buffers>
ALWI void reconfig_data_format_srcb_skip_int8(Buffers... buffers) {
    (detail::expect_floats(buffers), ...);
    reconfig_data_format_srcb(buffers...);
}

template <bool kAlsoShape = false>
ALWI void pack_reconfig_data_format(uint32_t old_buffer, uint32_t buffer) {
    km::detail::on_pack(km::abi::kReconfigure, km::abi::Port::kPacker, old_buffer, buffer);
    if constexpr (kAlsoShape) pack_init(buffer);
}
template <bool kAlsoShape = false>
ALWI void pack_reconfig_data_format(uint32_t buffer) {
    pack_reconfig_data_format<kAlsoShape>(km::abi::kNoBuffer, buffer);
}

}  // namespace ckernel
