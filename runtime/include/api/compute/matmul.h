// Matrix products. They add to dest.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

// With `transpose`, each tile of in1 is transposed on its way in.
ALWI void matmul_block_init(uint32_t /*in0*/, uint32_t /*in1*/, uint32_t transpose = 0,
                            uint32_t columns = 1, uint32_t rows = 1, uint32_t inner = 1,
                            CallLine = 0) {
    km::detail::matrix_init(km::detail::matmul_of({columns, rows, inner}), true,
                            transpose ? km::detail::kTransposed : 0);
}

ALWI void matmul_init(uint32_t in0, uint32_t in1, uint32_t transpose = 0, CallLine = 0) {
    matmul_block_init(in0, in1, transpose);
}

ALWI void matmul_tiles(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest) {
    km::detail::matrix_op({km::abi::MatrixOp::kMatmul}, in0, in1, tile0, tile1, dest);
}

// One step along the inner dimension: a column of in0's block, whose rows are `inner` tiles long,
// times a row of in1's. It is the init's `transpose` that counts.
ALWI void matmul_block(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest,
                       uint32_t /*transpose*/, uint32_t columns, uint32_t rows, uint32_t inner,
                       CallLine = 0) {
    const km::abi::Operation operation = km::detail::matmul_of({columns, rows, inner});
    for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t column = 0; column < columns; ++column) {
            km::detail::matrix_op(operation, in0, in1, tile0 + row * inner, tile1 + column, dest++);
        }
    }
}

// Blackhole has nothing to undo.
ALWI void mm_uninit(uint32_t /*in0*/, uint32_t /*in1*/) {}

// Older spellings, which tt-metal no longer has.
KM_REMOVED(
    "compute_kernel_hw_startup<SrcOrder::Reverse>(in0, in1, out) once, then matmul_init(in0, in1)")
ALWI void mm_init(uint32_t in0, uint32_t in1, uint32_t out, uint32_t transpose = 0) {
    km::detail::start_up(in1, in0, out, km::abi::kReversed | km::abi::kMayRepeat);
    matmul_init(in0, in1, transpose);
}
KM_REMOVED("matmul_init")
ALWI void mm_init_short(uint32_t in0, uint32_t in1, uint32_t transpose = 0) {
    matmul_init(in0, in1, transpose);
}
KM_REMOVED("reconfig_data_format_srca(old, in1), then matmul_init(in0, in1)")
ALWI void mm_init_short_with_dt(uint32_t in0, uint32_t in1, uint32_t old_source_a,
                                uint32_t transpose = 0) {
    reconfig_data_format_srca(old_source_a, in1);
    matmul_init(in0, in1, transpose);
}
KM_REMOVED(
    "compute_kernel_hw_startup<SrcOrder::Reverse>(in0, in1, out) once, then matmul_block_init")
ALWI void mm_block_init(uint32_t in0, uint32_t in1, uint32_t out, uint32_t transpose = 0,
                        uint32_t columns = 1, uint32_t rows = 1, uint32_t inner = 1) {
    km::detail::start_up(in1, in0, out, km::abi::kReversed | km::abi::kMayRepeat);
    matmul_block_init(in0, in1, transpose, columns, rows, inner);
}
KM_REMOVED("matmul_block_init")
ALWI void mm_block_init_short(uint32_t in0, uint32_t in1, uint32_t transpose = 0,
                              uint32_t columns = 1, uint32_t rows = 1, uint32_t inner = 1) {
    matmul_block_init(in0, in1, transpose, columns, rows, inner);
}

}  // namespace ckernel
