// Math's half of each compute call, which kernels write inside MATH(()). It is an init's fidelity
// that counts, not an operation's.
#pragma once

#include "api/compute/reg_api.h"
#include "komorebi/virtual/llk/operands.h"

ALWI void llk_math_wait_for_dest_available() { tile_regs_acquire(); }
template <bool kWide>
ALWI void llk_math_dest_section_done() {
    tile_regs_commit<kWide>();
}

// The matrix unit takes its formats from the unpackers, so these only wait for it.
template <bool kWide, bool kSkipInt8 = false, class... Buffers>
ALWI void llk_math_reconfig_data_format(Buffers...) {
    km::detail::expect_dest<kWide>();
    km::detail::await_units(p_stall::MATH);
}
template <bool kWide, bool kSkipInt8 = false, class... Buffers>
ALWI void llk_math_reconfig_data_format_srca(Buffers... buffers) {
    llk_math_reconfig_data_format<kWide>(buffers...);
}
template <bool kWide, bool kSkipInt8 = false, class... Buffers>
ALWI void llk_math_reconfig_data_format_srcb(Buffers... buffers) {
    llk_math_reconfig_data_format<kWide>(buffers...);
}

// The order of dest's rows that untilizing and the fast tilize need. Their inits turn it on,
// unless they are the _skip_remap ones.
ALWI void llk_math_reconfig_remap(bool on) { km::detail::remap_dest(on); }

template <DataCopyType, bool kWide, BroadcastType kAxis = BroadcastType::NONE,
          bool kIntegers = false, PackMode kMode = PackMode::Default>
ALWI void llk_math_eltwise_unary_datacopy_init(uint32_t /*in*/) {
    using km::abi::MatrixOp;
    km::detail::expect_dest<kWide>();
    km::detail::math_init(
        {kMode == PackMode::Tilize ? MatrixOp::kTilize : MatrixOp::kCopy, km::abi::Axis(kAxis)});
}
template <DataCopyType, bool kWide, BroadcastType kAxis = BroadcastType::NONE, bool kToDest = false>
ALWI void llk_math_eltwise_unary_datacopy(uint32_t dest, uint32_t /*in*/) {
    km::detail::operate<kWide>({km::abi::MatrixOp::kCopy, km::abi::Axis(kAxis)}, dest);
}

template <EltwiseBinaryType kType, BroadcastType kAxis, bool kWide, MathFidelity,
          EltwiseBinaryReuseDestType kReuse = EltwiseBinaryReuseDestType::NONE>
ALWI void llk_math_eltwise_binary(uint32_t dest, bool /*clears a reused register*/ = true) {
    km::detail::operate<kWide>(
        {km::detail::binary_op<kType>(), km::abi::Axis(kAxis), km::abi::Reuse(kReuse)}, dest);
}
template <EltwiseBinaryType kType, BroadcastType kAxis, bool kWide, MathFidelity kFidelity,
          EltwiseBinaryReuseDestType kReuse = EltwiseBinaryReuseDestType::NONE>
ALWI void llk_math_eltwise_binary(uint32_t /*in0*/, uint32_t /*in1*/, uint32_t dest, bool) {
    llk_math_eltwise_binary<kType, kAxis, kWide, kFidelity, kReuse>(dest);
}

template <PoolType kType, ReduceDim kDim, bool kWide, MathFidelity kFidelity>
ALWI void llk_math_reduce_init(uint32_t /*in*/, uint32_t /*scaler*/) {
    km::detail::expect_dest<kWide>();
    km::detail::math_init(km::detail::reduction<kType, kDim>(), false, kFidelity);
}
template <PoolType kType, ReduceDim kDim, bool kWide, MathFidelity, bool kIntegers = false>
ALWI void llk_math_reduce(uint32_t /*in*/, uint32_t /*scaler*/, uint32_t dest) {
    km::detail::operate<kWide>(km::detail::reduction<kType, kDim>(), dest);
}

template <MathFidelity kFidelity, int kThrottle = 0>
ALWI void llk_math_matmul_init(uint32_t /*in0*/, uint32_t /*in1*/, uint32_t /*transpose*/ = 0,
                               uint32_t columns = 1, uint32_t rows = 1) {
    km::detail::math_init(km::detail::matmul_of({columns, rows}), true, kFidelity);
}
template <MathFidelity, int kThrottle = 0>
ALWI void llk_math_matmul(uint32_t dest, uint32_t columns = 1, uint32_t rows = 1) {
    for (uint32_t i = 0; i < columns * rows; ++i) {
        km::detail::operate(km::detail::matmul_of({columns, rows}), dest + i);
    }
}
