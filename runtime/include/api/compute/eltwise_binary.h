// Element-wise add, subtract and multiply on the matrix unit.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

// Without kFullInit the unpackers stay as they are.
template <bool kFullInit, EltwiseBinaryType kType>
ALWI void binary_tiles_init(uint32_t /*in0*/, uint32_t /*in1*/, bool accumulate = false) {
    constexpr km::abi::Operation operation{km::detail::binary_op<kType>()};
    if constexpr (kFullInit) {
        km::detail::matrix_init(operation, accumulate);
    } else {
        km::detail::on_math(km::abi::kInit, operation.word(), accumulate);
    }
}

// One operand is the dest register that takes the result.
template <EltwiseBinaryType kType = EltwiseBinaryType::ELWADD,
          EltwiseBinaryReuseDestType kReuse = EltwiseBinaryReuseDestType::NONE>
ALWI void binary_dest_reuse_tiles_init(uint32_t /*in*/) {
    static_assert(kReuse != EltwiseBinaryReuseDestType::NONE,
                  "reusing dest as neither source is not on the virtual card");
    km::detail::matrix_init(
        {km::detail::binary_op<kType>(), km::abi::Axis::kNone, km::abi::Reuse(kReuse)});
}
template <EltwiseBinaryType kType = EltwiseBinaryType::ELWADD,
          EltwiseBinaryReuseDestType kReuse = EltwiseBinaryReuseDestType::NONE,
          bool kWide = DST_ACCUM_MODE>
ALWI void binary_dest_reuse_tiles(uint32_t in, uint32_t tile, uint32_t dest) {
    static_assert(kReuse != EltwiseBinaryReuseDestType::NONE,
                  "reusing dest as neither source is not on the virtual card");
    km::detail::unary_op<kWide>(
        {km::detail::binary_op<kType>(), km::abi::Axis::kNone, km::abi::Reuse(kReuse)}, in, tile,
        dest);
}

ALWI void add_init(uint32_t in0, uint32_t in1, bool accumulate = false) {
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
ALWI void add_reuse_dest_init(uint32_t in) {
    binary_dest_reuse_tiles_init<EltwiseBinaryType::ELWADD, kReuse>(in);
}
template <EltwiseBinaryReuseDestType kReuse, bool kWide = DST_ACCUM_MODE>
ALWI void add_reuse_dest_tiles(uint32_t in, uint32_t tile, uint32_t dest) {
    binary_dest_reuse_tiles<EltwiseBinaryType::ELWADD, kReuse, kWide>(in, tile, dest);
}

ALWI void sub_init(uint32_t in0, uint32_t in1, bool accumulate = false) {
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
ALWI void sub_reuse_dest_init(uint32_t in) {
    binary_dest_reuse_tiles_init<EltwiseBinaryType::ELWSUB, kReuse>(in);
}
template <EltwiseBinaryReuseDestType kReuse, bool kWide = DST_ACCUM_MODE>
ALWI void sub_reuse_dest_tiles(uint32_t in, uint32_t tile, uint32_t dest) {
    binary_dest_reuse_tiles<EltwiseBinaryType::ELWSUB, kReuse, kWide>(in, tile, dest);
}

// The multiplier adds to dest whatever `accumulate` says.
ALWI void mul_init(uint32_t in0, uint32_t in1, bool accumulate = true) {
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
ALWI void mul_reuse_dest_init(uint32_t in) {
    binary_dest_reuse_tiles_init<EltwiseBinaryType::ELWMUL, kReuse>(in);
}
template <EltwiseBinaryReuseDestType kReuse, bool kWide = DST_ACCUM_MODE>
ALWI void mul_reuse_dest_tiles(uint32_t in, uint32_t tile, uint32_t dest) {
    binary_dest_reuse_tiles<EltwiseBinaryType::ELWMUL, kReuse, kWide>(in, tile, dest);
}

// Older spellings.
ALWI void binary_op_init_common(uint32_t in0, uint32_t in1, uint32_t out) {
    km::detail::start_up(in0, in1, out, km::abi::kMayRepeat);
}
ALWI void add_tiles_init(uint32_t in0, uint32_t in1, bool accumulate = false) {
    add_init(in0, in1, accumulate);
}
ALWI void sub_tiles_init(uint32_t in0, uint32_t in1, bool accumulate = false) {
    sub_init(in0, in1, accumulate);
}
ALWI void mul_tiles_init(uint32_t in0, uint32_t in1, bool accumulate = true) {
    mul_init(in0, in1, accumulate);
}

}  // namespace ckernel
