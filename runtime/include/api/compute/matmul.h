// Matrix products. They add to dest.
#pragma once

#include "api/compute/common.h"

namespace ckernel {

// With `transpose`, each tile of in1 is transposed on its way in.
ALWI void matmul_init(uint32_t /*in0*/, uint32_t /*in1*/, uint32_t transpose = 0) {
    km::detail::matrix_init({km::abi::MatrixOp::kMatmul}, true,
                            transpose ? km::detail::kTransposed : 0);
}

ALWI void matmul_tiles(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest) {
    km::detail::matrix_op({km::abi::MatrixOp::kMatmul}, in0, in1, tile0, tile1, dest);
}

ALWI void matmul_block_init(uint32_t in0, uint32_t in1, uint32_t transpose = 0,
                            uint32_t /*columns*/ = 1, uint32_t /*rows*/ = 1,
                            uint32_t /*inner*/ = 1) {
    matmul_init(in0, in1, transpose);
}

// One step along the inner dimension: a column of in0's block, whose rows are `inner` tiles long,
// times a row of in1's. It is the init's `transpose` that counts.
ALWI void matmul_block(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1, uint32_t dest,
                       uint32_t /*transpose*/, uint32_t columns, uint32_t rows, uint32_t inner) {
    for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t column = 0; column < columns; ++column) {
            matmul_tiles(in0, in1, tile0 + row * inner, tile1 + column, dest++);
        }
    }
}

// Blackhole has nothing to undo.
ALWI void mm_uninit(uint32_t /*in0*/, uint32_t /*in1*/) {}

// Older spellings.
ALWI void mm_init(uint32_t in0, uint32_t in1, uint32_t out, uint32_t transpose = 0) {
    km::detail::start_up(in1, in0, out, km::abi::kReversed | km::abi::kMayRepeat);
    matmul_init(in0, in1, transpose);
}
ALWI void mm_init_short(uint32_t in0, uint32_t in1, uint32_t transpose = 0) {
    matmul_init(in0, in1, transpose);
}
ALWI void mm_init_short_with_dt(uint32_t in0, uint32_t in1, uint32_t old_source_a,
                                uint32_t transpose = 0) {
    reconfig_data_format_srca(old_source_a, in1);
    matmul_init(in0, in1, transpose);
}
ALWI void mm_block_init(uint32_t in0, uint32_t in1, uint32_t out, uint32_t transpose = 0,
                        uint32_t /*columns*/ = 1, uint32_t /*rows*/ = 1, uint32_t /*inner*/ = 1) {
    mm_init(in0, in1, out, transpose);
}
ALWI void mm_block_init_short(uint32_t in0, uint32_t in1, uint32_t transpose = 0,
                              uint32_t columns = 1, uint32_t rows = 1, uint32_t inner = 1) {
    matmul_block_init(in0, in1, transpose, columns, rows, inner);
}

}  // namespace ckernel
