// The vector unit's operations that have no header of their own. Scalars are a float32's bits.
#pragma once

#include "komorebi/virtual/vector/calls.h"

namespace ckernel {

template <bool kFast = false>
ALWI void sigmoid_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kSigmoid, kFast);
}
template <VectorMode kMode = VectorMode::RC, bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void sigmoid_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSigmoid, dest, 0,
                                    km::detail::approximate_if(kFast), kMode);
}

ALWI void silu_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSilu); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void silu_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSilu, dest);
}

template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void tanh_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kTanh, kFast);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void tanh_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kTanh, dest, 0,
                                    km::detail::approximate_if(kFast));
}

// kFast only leaves out a step that cleans up denormals and NaNs.
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void log_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kLog);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void log_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kLog, dest);
}

ALWI void abs_tile_init() { km::detail::vector_init(km::abi::VectorOp::kAbs); }
ALWI void abs_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kAbs, dest); }

ALWI void square_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSquare); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void square_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kSquare, dest);
}

ALWI void unary_max_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMaxScalar); }
ALWI void unary_max_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kMaxScalar, dest, scalar);
}
ALWI void unary_min_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMinScalar); }
ALWI void unary_min_tile(uint32_t dest, uint32_t scalar) {
    km::detail::vector_unary(km::abi::VectorOp::kMinScalar, dest, scalar);
}

ALWI void unary_max_int32_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMaxScalarInt); }
ALWI void unary_max_int32_tile(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kMaxScalarInt, dest, integer);
}
ALWI void unary_max_uint32_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kMaxScalarInt);
}
ALWI void unary_max_uint32_tile(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kMaxScalarInt, dest, integer, km::abi::kUint32);
}
ALWI void unary_min_int32_tile_init() { km::detail::vector_init(km::abi::VectorOp::kMinScalarInt); }
ALWI void unary_min_int32_tile(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kMinScalarInt, dest, integer);
}
ALWI void unary_min_uint32_tile_init() {
    km::detail::vector_init(km::abi::VectorOp::kMinScalarInt);
}
ALWI void unary_min_uint32_tile(uint32_t dest, uint32_t integer) {
    km::detail::vector_unary(km::abi::VectorOp::kMinScalarInt, dest, integer, km::abi::kUint32);
}

ALWI void abs_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kAbsInt, dest);
}

ALWI void sign_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSign); }
ALWI void sign_tile(uint32_t dest) { km::detail::vector_unary(km::abi::VectorOp::kSign, dest); }

ALWI void signbit_tile_init() { km::detail::vector_init(km::abi::VectorOp::kSignBit); }
ALWI void signbit_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kSignBit, dest);
}
ALWI void signbit_tile_int32_init() { km::detail::vector_init(km::abi::VectorOp::kSignBitInt); }
ALWI void signbit_tile_int32(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kSignBitInt, dest);
}

// 0 below zero, 1 above it, and `at_zero` there.
ALWI void heaviside_tile_init() { km::detail::vector_init(km::abi::VectorOp::kHeaviside); }
ALWI void heaviside_tile(uint32_t dest, uint32_t at_zero) {
    km::detail::vector_unary(km::abi::VectorOp::kHeaviside, dest, at_zero);
}

template <bool kWide = DST_ACCUM_MODE>
ALWI void exp2_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kExp2);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void exp2_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kExp2, dest);
}

template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void expm1_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kExpm1);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void expm1_tile(uint32_t dest) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kExpm1, dest);
}

template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void log_with_base_tile_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kLogWithBase);
}
// `scale` is 1 / the base's natural logarithm.
template <bool kFast = false, bool kBaseIsTwo = false, bool kWide = DST_ACCUM_MODE>
ALWI void log_with_base_tile(uint32_t dest, uint32_t scale) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kLogWithBase, dest, scale,
                                    km::detail::variant_if(kBaseIsTwo));
}

ALWI void power_tile_init() { km::detail::vector_init(km::abi::VectorOp::kPowerScalar); }
template <bool kWide = DST_ACCUM_MODE>
ALWI void power_tile(uint32_t dest, uint32_t exponent) {
    km::detail::vector_unary<kWide>(km::abi::VectorOp::kPowerScalar, dest, exponent);
}

// Here the exponent is an integer.
ALWI void power_iterative_tile_init() { km::detail::vector_init(km::abi::VectorOp::kWholePower); }
ALWI void power_iterative_tile(uint32_t dest, uint32_t exponent) {
    km::detail::vector_unary(km::abi::VectorOp::kWholePower, dest, exponent);
}

// Takes each two values for a complex number, and multiplies it by i.
ALWI void alt_complex_rotate90_tile_init() { km::detail::vector_init(km::abi::VectorOp::kTimesI); }
ALWI void alt_complex_rotate90_tile(uint32_t dest) {
    km::detail::vector_unary(km::abi::VectorOp::kTimesI, dest);
}

// These are run by pack, on the registers that it is about to pack.
template <bool kFast = false>
ALWI void sigmoid_tile_init_pack() {
    km::detail::vector_init<DST_ACCUM_MODE, km::detail::kByPack>(km::abi::VectorOp::kSigmoid,
                                                                 kFast);
}
template <VectorMode kMode = VectorMode::RC, bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void sigmoid_tile_pack(uint32_t dest) {
    km::detail::vector_unary<kWide, km::detail::kByPack>(km::abi::VectorOp::kSigmoid, dest, 0,
                                                         km::detail::approximate_if(kFast), kMode);
}
ALWI void silu_tile_init_pack() {
    km::detail::vector_init<DST_ACCUM_MODE, km::detail::kByPack>(km::abi::VectorOp::kSilu);
}
template <bool kWide = DST_ACCUM_MODE>
ALWI void silu_tile_pack(uint32_t dest) {
    km::detail::vector_unary<kWide, km::detail::kByPack>(km::abi::VectorOp::kSilu, dest);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void tanh_tile_init_pack() {
    km::detail::vector_init<kWide, km::detail::kByPack>(km::abi::VectorOp::kTanh, kFast);
}
template <bool kFast = false, bool kWide = DST_ACCUM_MODE>
ALWI void tanh_tile_pack(uint32_t dest) {
    km::detail::vector_unary<kWide, km::detail::kByPack>(km::abi::VectorOp::kTanh, dest, 0,
                                                         km::detail::approximate_if(kFast));
}

constexpr bool sfpu_reduce_format_supported(DataFormat format) {
    return format == DataFormat::Float32 || format == DataFormat::Float16_b ||
           km::detail::flags_of(format);
}

template <PoolType kPool, DataFormat kFormat, bool kWide = DST_ACCUM_MODE>
ALWI void sfpu_reduce_init() {
    km::detail::vector_init<kWide>(km::abi::VectorOp::kReduceColumns);
}
// Columns are reduced into the first row. Rows are reduced into the first column, over a block of
// registers that is `columns` wide and `rows` high.
template <PoolType kPool, DataFormat kFormat, ReduceDim kDim = ReduceDim::REDUCE_COL,
          bool kWide = DST_ACCUM_MODE>
ALWI void sfpu_reduce(uint32_t dest, uint32_t columns = 1, uint32_t rows = 1) {
    static_assert(sfpu_reduce_format_supported(kFormat), "sfpu_reduce cannot take this format");
    constexpr bool kOfRows = kDim == ReduceDim::REDUCE_ROW;
    static_assert(kDim == ReduceDim::REDUCE_COL || (kOfRows && kPool != PoolType::AVG),
                  "sfpu_reduce reduces columns, or else rows by SUM, MAX or MIN");
    static_assert(!kOfRows || kPool == PoolType::SUM || kFormat != DataFormat::UInt16 || kWide,
                  "the MAX or MIN of rows of UInt16 needs fp32_dest_acc_en");
    using enum km::abi::Combination;
    constexpr auto kHow = kPool == PoolType::SUM   ? kAdd
                          : kPool == PoolType::AVG ? kAverage
                          : kPool == PoolType::MAX ? kMax
                                                   : kMin;
    constexpr auto kOp =
        kOfRows ? km::abi::VectorOp::kReduceRows : km::abi::VectorOp::kReduceColumns;
    for (uint32_t row = 0; row < (kOfRows ? rows : 1); ++row) {
        km::detail::vector_with_scalars<kWide>(kOp, dest + row * columns, uint32_t(kHow), columns,
                                               km::detail::flags_of(kFormat));
    }
}

ALWI void sfpu_add_top_row_init() { km::detail::vector_init(km::abi::VectorOp::kAddTopRows); }
// Adds the first four rows only.
template <DataFormat kFormat>
ALWI void sfpu_add_top_row(uint32_t a, uint32_t b, uint32_t out) {
    km::detail::vector_binary(km::abi::VectorOp::kAddTopRows, a, b, out,
                              km::detail::flags_of(kFormat));
}

}  // namespace ckernel
