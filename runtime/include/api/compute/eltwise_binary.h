// Element-wise add, subtract and multiply on the matrix unit.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

// Without kFullInit the unpackers stay as they are.
template <bool kFullInit, EltwiseBinaryType kType>
ALWI void binary_tiles_init(uint32_t /*in0*/, uint32_t /*in1*/, bool accumulate = false,
                            CallLine = 0) {
    constexpr km::abi::Operation operation{km::detail::binary_op<kType>()};
    if constexpr (kFullInit) {
        km::detail::matrix_init(operation, accumulate);
    } else {
        km::detail::math_init(operation, accumulate);
    }
}

ALWI void add_init(uint32_t in0, uint32_t in1, bool accumulate = false, CallLine = 0) {
    binary_tiles_init<true, EltwiseBinaryType::ELWADD>(in0, in1, accumulate);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void add_tiles(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest) {
    km::detail::matrix_op<kWide>({km::abi::MatrixOp::kAdd}, in0, in1, tile0, tile1, dest);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void add_block(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest,
                    uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) add_tiles<kWide>(in0, in1, tile0 + i, tile1 + i, dest + i);
}
template <EltwiseBinaryReuseDestType kReuse>
ALWI void add_reuse_dest_init(uint32_t /*in*/, CallLine = 0) {
    km::detail::matrix_init(km::detail::reusing_dest<EltwiseBinaryType::ELWADD, kReuse>());
}
template <EltwiseBinaryReuseDestType kReuse, bool kWide = DST_ACCUM_MODE>
ALWI void add_reuse_dest_tiles(uint32_t in, uint32_t tile, uint32_t dest) {
    km::detail::unary_op<kWide>(km::detail::reusing_dest<EltwiseBinaryType::ELWADD, kReuse>(), in,
                                tile, dest);
}

ALWI void sub_init(uint32_t in0, uint32_t in1, bool accumulate = false, CallLine = 0) {
    binary_tiles_init<true, EltwiseBinaryType::ELWSUB>(in0, in1, accumulate);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void sub_tiles(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest) {
    km::detail::matrix_op<kWide>({km::abi::MatrixOp::kSub}, in0, in1, tile0, tile1, dest);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void sub_block(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest,
                    uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) sub_tiles<kWide>(in0, in1, tile0 + i, tile1 + i, dest + i);
}
template <EltwiseBinaryReuseDestType kReuse>
ALWI void sub_reuse_dest_init(uint32_t /*in*/, CallLine = 0) {
    km::detail::matrix_init(km::detail::reusing_dest<EltwiseBinaryType::ELWSUB, kReuse>());
}
template <EltwiseBinaryReuseDestType kReuse, bool kWide = DST_ACCUM_MODE>
ALWI void sub_reuse_dest_tiles(uint32_t in, uint32_t tile, uint32_t dest) {
    km::detail::unary_op<kWide>(km::detail::reusing_dest<EltwiseBinaryType::ELWSUB, kReuse>(), in,
                                tile, dest);
}

// The multiplier adds to dest whatever `accumulate` says.
ALWI void mul_init(uint32_t in0, uint32_t in1, bool accumulate = true, CallLine = 0) {
    binary_tiles_init<true, EltwiseBinaryType::ELWMUL>(in0, in1, accumulate);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void mul_tiles(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest) {
    km::detail::matrix_op<kWide>({km::abi::MatrixOp::kMul}, in0, in1, tile0, tile1, dest);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void mul_block(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest,
                    uint32_t tiles) {
    for (uint32_t i = 0; i < tiles; ++i) mul_tiles<kWide>(in0, in1, tile0 + i, tile1 + i, dest + i);
}
template <EltwiseBinaryReuseDestType kReuse>
ALWI void mul_reuse_dest_init(uint32_t /*in*/, CallLine = 0) {
    km::detail::matrix_init(km::detail::reusing_dest<EltwiseBinaryType::ELWMUL, kReuse>());
}
template <EltwiseBinaryReuseDestType kReuse, bool kWide = DST_ACCUM_MODE>
ALWI void mul_reuse_dest_tiles(uint32_t in, uint32_t tile, uint32_t dest) {
    km::detail::unary_op<kWide>(km::detail::reusing_dest<EltwiseBinaryType::ELWMUL, kReuse>(), in,
                                tile, dest);
}

// Older spellings, which tt-metal no longer has.
template <EltwiseBinaryType kType = EltwiseBinaryType::ELWADD,
          EltwiseBinaryReuseDestType kReuse = EltwiseBinaryReuseDestType::NONE>
KM_REMOVED("add_reuse_dest_init, sub_reuse_dest_init or mul_reuse_dest_init")
ALWI void binary_dest_reuse_tiles_init(uint32_t /*in*/) {
    km::detail::matrix_init(km::detail::reusing_dest<kType, kReuse>());
}
template <EltwiseBinaryType kType = EltwiseBinaryType::ELWADD,
          EltwiseBinaryReuseDestType kReuse = EltwiseBinaryReuseDestType::NONE,
          bool kWide = DST_ACCUM_MODE>
KM_REMOVED("add_reuse_dest_tiles, sub_reuse_dest_tiles or mul_reuse_dest_tiles")
ALWI void binary_dest_reuse_tiles(uint32_t in, uint32_t tile, uint32_t dest) {
    km::detail::unary_op<kWide>(km::detail::reusing_dest<kType, kReuse>(), in, tile, dest);
}
KM_REMOVED("compute_kernel_hw_startup(in0, in1, out), once")
ALWI void binary_op_init_common(uint32_t in0, uint32_t in1, uint32_t out) {
    km::detail::start_up(in0, in1, out, km::abi::kMayRepeat);
}
KM_REMOVED("add_init")
ALWI void add_tiles_init(uint32_t in0, uint32_t in1, bool accumulate = false) {
    add_init(in0, in1, accumulate);
}
KM_REMOVED("sub_init")
ALWI void sub_tiles_init(uint32_t in0, uint32_t in1, bool accumulate = false) {
    sub_init(in0, in1, accumulate);
}
KM_REMOVED("mul_init")
ALWI void mul_tiles_init(uint32_t in0, uint32_t in1, bool accumulate = true) {
    mul_init(in0, in1, accumulate);
}

}  // namespace ckernel
