// Element-wise operations whose second operand repeats its first column, a row, or one value.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

template <EltwiseBinaryType kType, BroadcastType kAxis>
ALWI void bcast_init(uint32_t /*in0*/, uint32_t /*in1*/, CallLine = 0) {
    km::detail::matrix_init({km::detail::binary_op<kType>(), km::abi::Axis(kAxis)});
}

// `row` is the row to repeat, with BroadcastType::ROW.
template <EltwiseBinaryType kType, BroadcastType kAxis, bool kWide = DST_ACCUM_MODE>
ALWI void any_tiles_bcast(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest,
                          uint32_t row = 0) {
    km::detail::matrix_op<kWide>({km::detail::binary_op<kType>(), km::abi::Axis(kAxis)}, in0, in1,
                                 tile0, tile1, dest, kAxis == BroadcastType::ROW ? row : 0);
}

template <BroadcastType kAxis, bool kWide = DST_ACCUM_MODE>
ALWI void add_tiles_bcast(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest,
                          uint32_t row = 0) {
    any_tiles_bcast<EltwiseBinaryType::ELWADD, kAxis, kWide>(in0, in1, tile0, tile1, dest, row);
}
ALWI void add_bcast_rows_init(uint32_t in0, uint32_t in1, CallLine = 0) {
    bcast_init<EltwiseBinaryType::ELWADD, BroadcastType::ROW>(in0, in1);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void add_tiles_bcast_rows(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                               uint32_t dest, uint32_t row = 0) {
    add_tiles_bcast<BroadcastType::ROW, kWide>(in0, in1, tile0, tile1, dest, row);
}
ALWI void add_bcast_cols_init(uint32_t in0, uint32_t in1, CallLine = 0) {
    bcast_init<EltwiseBinaryType::ELWADD, BroadcastType::COL>(in0, in1);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void add_tiles_bcast_cols(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                               uint32_t dest) {
    add_tiles_bcast<BroadcastType::COL, kWide>(in0, in1, tile0, tile1, dest);
}
ALWI void add_bcast_scalar_init(uint32_t in0, uint32_t in1, CallLine = 0) {
    bcast_init<EltwiseBinaryType::ELWADD, BroadcastType::SCALAR>(in0, in1);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void add_tiles_bcast_scalar(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                                 uint32_t dest) {
    add_tiles_bcast<BroadcastType::SCALAR, kWide>(in0, in1, tile0, tile1, dest);
}

template <BroadcastType kAxis, bool kWide = DST_ACCUM_MODE>
ALWI void sub_tiles_bcast(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest,
                          uint32_t row = 0) {
    any_tiles_bcast<EltwiseBinaryType::ELWSUB, kAxis, kWide>(in0, in1, tile0, tile1, dest, row);
}
ALWI void sub_bcast_rows_init(uint32_t in0, uint32_t in1, CallLine = 0) {
    bcast_init<EltwiseBinaryType::ELWSUB, BroadcastType::ROW>(in0, in1);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void sub_tiles_bcast_rows(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                               uint32_t dest, uint32_t row = 0) {
    sub_tiles_bcast<BroadcastType::ROW, kWide>(in0, in1, tile0, tile1, dest, row);
}
ALWI void sub_bcast_cols_init(uint32_t in0, uint32_t in1, CallLine = 0) {
    bcast_init<EltwiseBinaryType::ELWSUB, BroadcastType::COL>(in0, in1);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void sub_tiles_bcast_cols(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                               uint32_t dest) {
    sub_tiles_bcast<BroadcastType::COL, kWide>(in0, in1, tile0, tile1, dest);
}
ALWI void sub_bcast_scalar_init(uint32_t in0, uint32_t in1, CallLine = 0) {
    bcast_init<EltwiseBinaryType::ELWSUB, BroadcastType::SCALAR>(in0, in1);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void sub_tiles_bcast_scalar(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                                 uint32_t dest) {
    sub_tiles_bcast<BroadcastType::SCALAR, kWide>(in0, in1, tile0, tile1, dest);
}

template <BroadcastType kAxis, bool kWide = DST_ACCUM_MODE>
ALWI void mul_tiles_bcast(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest,
                          uint32_t row = 0) {
    any_tiles_bcast<EltwiseBinaryType::ELWMUL, kAxis, kWide>(in0, in1, tile0, tile1, dest, row);
}
ALWI void mul_bcast_rows_init(uint32_t in0, uint32_t in1, CallLine = 0) {
    bcast_init<EltwiseBinaryType::ELWMUL, BroadcastType::ROW>(in0, in1);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void mul_tiles_bcast_rows(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                               uint32_t dest, uint32_t row = 0) {
    mul_tiles_bcast<BroadcastType::ROW, kWide>(in0, in1, tile0, tile1, dest, row);
}
ALWI void mul_bcast_cols_init(uint32_t in0, uint32_t in1, CallLine = 0) {
    bcast_init<EltwiseBinaryType::ELWMUL, BroadcastType::COL>(in0, in1);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void mul_tiles_bcast_cols(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                               uint32_t dest) {
    mul_tiles_bcast<BroadcastType::COL, kWide>(in0, in1, tile0, tile1, dest);
}
ALWI void mul_bcast_scalar_init(uint32_t in0, uint32_t in1, CallLine = 0) {
    bcast_init<EltwiseBinaryType::ELWMUL, BroadcastType::SCALAR>(in0, in1);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void mul_tiles_bcast_scalar(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                                 uint32_t dest) {
    mul_tiles_bcast<BroadcastType::SCALAR, kWide>(in0, in1, tile0, tile1, dest);
}

// Copies a tile to dest, repeating a part of it.
template <BroadcastType kAxis, bool kWide = DST_ACCUM_MODE>
ALWI void unary_bcast_init(uint32_t in) {
    km::detail::moving_init<kWide>({km::abi::MatrixOp::kCopy, km::abi::Axis(kAxis)}, in);
}
template <BroadcastType kAxis, bool kWide = DST_ACCUM_MODE>
ALWI void unary_bcast(uint32_t in, uint32_t tile, uint32_t dest) {
    km::detail::unary_op<kWide>({km::abi::MatrixOp::kCopy, km::abi::Axis(kAxis)}, in, tile, dest);
}
template <BroadcastType kAxis>
ALWI void unary_bcast_uninit(uint32_t /*in*/) {
    km::detail::matrix_init({});
}

// Older spellings, which tt-metal no longer has.
template <EltwiseBinaryType kType, BroadcastType kAxis>
KM_REMOVED("compute_kernel_hw_startup(in0, in1, out) once, then bcast_init(in0, in1)")
ALWI void init_bcast(uint32_t in0, uint32_t in1, uint32_t out) {
    km::detail::start_up(in0, in1, out, km::abi::kMayRepeat);
    bcast_init<kType, kAxis>(in0, in1);
}
KM_REMOVED("add_bcast_rows_init")
ALWI void add_bcast_rows_init_short(uint32_t in0, uint32_t in1) { add_bcast_rows_init(in0, in1); }
KM_REMOVED("add_bcast_cols_init")
ALWI void add_bcast_cols_init_short(uint32_t in0, uint32_t in1) { add_bcast_cols_init(in0, in1); }
KM_REMOVED("add_bcast_scalar_init")
ALWI void add_bcast_scalar_init_short(uint32_t in0, uint32_t in1) {
    add_bcast_scalar_init(in0, in1);
}
KM_REMOVED("sub_bcast_rows_init")
ALWI void sub_bcast_rows_init_short(uint32_t in0, uint32_t in1) { sub_bcast_rows_init(in0, in1); }
KM_REMOVED("sub_bcast_cols_init")
ALWI void sub_bcast_cols_init_short(uint32_t in0, uint32_t in1) { sub_bcast_cols_init(in0, in1); }
KM_REMOVED("sub_bcast_scalar_init")
ALWI void sub_tiles_bcast_scalar_init_short(uint32_t in0, uint32_t in1) {
    sub_bcast_scalar_init(in0, in1);
}
KM_REMOVED("mul_bcast_rows_init")
ALWI void mul_bcast_rows_init_short(uint32_t in0, uint32_t in1) { mul_bcast_rows_init(in0, in1); }
KM_REMOVED("mul_bcast_cols_init")
ALWI void mul_bcast_cols_init_short(uint32_t in0, uint32_t in1) { mul_bcast_cols_init(in0, in1); }
KM_REMOVED("mul_bcast_scalar_init")
ALWI void mul_tiles_bcast_scalar_init_short(uint32_t in0, uint32_t in1) {
    mul_bcast_scalar_init(in0, in1);
}

}  // namespace ckernel
