// The one-time set-up of the unpackers, dest and the packer.
#pragma once

#include "komorebi/virtual/compute.h"

namespace ckernel {

// A matmul reads its first operand through source B, so it takes SrcOrder::Reverse.
template <SrcOrder kOrder = SrcOrder::Regular>
ALWI void compute_kernel_hw_startup(uint32_t in0, uint32_t in1, uint32_t out) {
    if constexpr (kOrder == SrcOrder::Reverse) {
        km::detail::start_up(in1, in0, out, km::abi::kReversed);
    } else {
        km::detail::start_up(in0, in1, out, 0);
    }
}

ALWI void compute_kernel_hw_startup(uint32_t in, uint32_t out) {
    compute_kernel_hw_startup(in, in, out);
}

// Dest keeps the width that fp32_dest_acc_en gives it.
KM_LACKING void enable_fp32_dest_acc();
KM_LACKING void disable_fp32_dest_acc();
template <bool kWide>
ALWI void set_fp32_dest_acc() {
    km::detail::expect_dest<kWide>();
}
template <bool kWide>
ALWI void restore_fp32_dest_acc() {
    km::detail::expect_dest<kWide>();
}

}  // namespace ckernel
