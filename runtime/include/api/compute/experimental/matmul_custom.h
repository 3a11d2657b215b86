// Attention's forms of matmul_block. They have an init of their own, which can also choose a
// fidelity other than the program's.
#pragma once

#include "api/compute/matmul.h"

namespace ckernel {

namespace detail {

constexpr km::abi::Operation without_macro(km::abi::Block block) {
    km::abi::Operation operation = km::detail::matmul_of(block);
    operation.variant = true;
    return operation;
}

}  // namespace detail

template <MathFidelity kFidelity>
ALWI void mm_no_mop_init_short_fidelity(uint32_t /*in0*/, uint32_t /*in1*/, bool transpose = false,
                                        uint32_t columns = 1, uint32_t rows = 1,
                                        uint32_t inner = 1) {
    km::detail::unpacker_init({km::abi::MatrixOp::kMatmul},
                              km::detail::transposition_of(transpose, transpose));
    km::detail::math_init(detail::without_macro({columns, rows, inner}), true, kFidelity);
}
template <MathFidelity kFidelity, class... Arguments>
ALWI void mm_no_mop_reinit_short_fidelity(Arguments... arguments) {
    mm_no_mop_init_short_fidelity<kFidelity>(arguments...);
}
template <class... Arguments>
ALWI void mm_no_mop_init_short(Arguments... arguments) {
    mm_no_mop_init_short_fidelity<MATH_FIDELITY>(arguments...);
}
template <class... Arguments>
ALWI void mm_no_mop_reinit_short(Arguments... arguments) {
    mm_no_mop_init_short(arguments...);
}

ALWI void matmul_block_no_mop(uint32_t in0, uint32_t in1, uint32_t tile0, uint32_t tile1,
                              uint32_t dest, bool /*transpose*/, uint32_t columns, uint32_t rows,
                              uint32_t inner) {
    const km::abi::Block block{columns, rows, inner};
    for (uint32_t row = 0; row < rows; ++row) {
        for (uint32_t column = 0; column < columns; ++column) {
            km::detail::unpack(km::detail::matmul_of(block), in0, in1, tile0 + row * inner,
                               tile1 + column);
            km::detail::operate(detail::without_macro(block), dest++);
        }
    }
}
template <MathFidelity, class... Arguments>
ALWI void matmul_block_no_mop_fidelity(Arguments... arguments) {
    matmul_block_no_mop(arguments...);
}

KM_LACKS(matmul_set_in1_column_stride);

}  // namespace ckernel
