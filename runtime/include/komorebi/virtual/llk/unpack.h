// Unpack's half of each compute call, which kernels write inside UNPACK(()).
#pragma once

#include "api/compute/cb_api.h"
#include "api/compute/reconfig_data_format.h"
#include "komorebi/virtual/llk/operands.h"

// Whether the tile's shape is set too, which on the virtual card is always the same.
enum class p_dim_stride_target { IGNORE, FACE_ROW_MAJOR };

ALWI void llk_wait_tiles(int cb, int32_t pages) { cb_wait_front(cb, pages); }
ALWI void llk_pop_tiles(int32_t cb, int32_t pages, int32_t /*unused*/ = 0) {
    cb_pop_front(cb, pages);
}

template <bool kWide, p_dim_stride_target, bool kSkipInt8 = false, class... Buffers>
ALWI void llk_unpack_reconfig_data_format(Buffers... buffers) {
    km::detail::expect_dest<kWide>();
    reconfig_data_format(buffers...);
}
template <bool kWide, p_dim_stride_target, bool kSkipInt8 = false, class... Buffers>
ALWI void llk_unpack_reconfig_data_format_srca(Buffers... buffers) {
    km::detail::expect_dest<kWide>();
    reconfig_data_format_srca(buffers...);
}
template <bool kWide, p_dim_stride_target, bool kSkipInt8 = false, class... Buffers>
ALWI void llk_unpack_reconfig_data_format_srcb(Buffers... buffers) {
    km::detail::expect_dest<kWide>();
    reconfig_data_format_srcb(buffers...);
}

namespace km::detail {

template <BroadcastType kAxis, EltwiseBinaryReuseDestType kReuse>
constexpr Operation of_one_operand() {
    constexpr bool kCopies = kReuse == EltwiseBinaryReuseDestType::NONE;
    static_assert(kCopies || kAxis == BroadcastType::NONE,
                  "a broadcast that reuses dest is not on the virtual card");
    return {kCopies ? MatrixOp::kCopy : MatrixOp::kAdd, Axis(kAxis), abi::Reuse(kReuse)};
}

}  // namespace km::detail

// It is the buffer that decides whether its tiles go straight to dest.
template <BroadcastType kAxis = BroadcastType::NONE, bool kAdds = false,
          EltwiseBinaryReuseDestType kReuse = EltwiseBinaryReuseDestType::NONE,
          bool kToDest = false>
ALWI void llk_unpack_A_init(uint32_t swap_faces, uint32_t transpose_faces, uint32_t in) {
    km::detail::unpacker_init(km::detail::of_one_operand<kAxis, kReuse>(),
                              km::detail::transposition_of(swap_faces, transpose_faces), in);
}
template <BroadcastType kAxis = BroadcastType::NONE, bool kAdds = false,
          EltwiseBinaryReuseDestType kReuse = EltwiseBinaryReuseDestType::NONE,
          bool kToDest = false>
ALWI void llk_unpack_A(uint32_t in, uint32_t tile, uint32_t /*unused*/ = 0) {
    km::detail::unpack(km::detail::of_one_operand<kAxis, kReuse>(), in, km::abi::kNoBuffer, tile,
                       0);
}

template <BroadcastType kAxis = BroadcastType::NONE>
ALWI void llk_unpack_AB_init(uint32_t /*in0*/, uint32_t /*in1*/, Transpose how = Transpose::None) {
    km::detail::unpacker_init({km::abi::MatrixOp::kAdd, km::abi::Axis(kAxis)},
                              km::detail::transposition_of(uint32_t(how) & 2, uint32_t(how) & 1));
}
template <BroadcastType kAxis = BroadcastType::NONE>
ALWI void llk_unpack_AB(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                        uint32_t row = 0) {
    km::detail::unpack({km::abi::MatrixOp::kAdd, km::abi::Axis(kAxis)}, in0, in1, tile0, tile1,
                       kAxis == BroadcastType::ROW ? row : 0);
}

template <PoolType kType, ReduceDim kDim>
ALWI void llk_unpack_AB_reduce_init(uint32_t /*in*/, uint32_t /*scaler*/) {
    km::detail::unpacker_init(km::detail::reduction<kType, kDim>());
}
template <PoolType kType, ReduceDim kDim>
ALWI void llk_unpack_AB_reduce(uint32_t in, uint32_t scaler, uint32_t tile, uint32_t scaler_tile) {
    km::detail::unpack(km::detail::reduction<kType, kDim>(), in, scaler, tile, scaler_tile);
}

ALWI void llk_unpack_AB_matmul_init(uint32_t /*in0*/, uint32_t /*in1*/, uint32_t transpose = 0,
                                    uint32_t /*columns*/ = 1, uint32_t /*rows*/ = 1,
                                    uint32_t /*inner*/ = 1) {
    km::detail::unpacker_init({km::abi::MatrixOp::kMatmul},
                              km::detail::transposition_of(transpose, transpose));
}
ALWI void llk_unpack_AB_matmul(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                               uint32_t columns = 1, uint32_t rows = 1, uint32_t inner = 1) {
    const km::abi::Operation operation = km::detail::matmul_of({columns, rows, inner});
    for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t column = 0; column < columns; ++column) {
            km::detail::unpack(operation, in0, in1, tile0 + row * inner, tile1 + column);
        }
    }
}
