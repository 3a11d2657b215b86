// What a CTA kernel needs on an NVIDIA GPU.
#pragma once

#include "komorebi/cta/arrays.hpp"

#define KM_CTA_SHARED \
    [[clang::loader_uninitialized]] static __attribute__((address_space(3), aligned(16)))

namespace km::cta {

KM_CTA_INLINE i32 thread() { return __nvvm_read_ptx_sreg_tid_x(); }
KM_CTA_INLINE void barrier() { __nvvm_bar_sync(0); }

KM_CTA_INLINE Context context() {
    return {{__nvvm_read_ptx_sreg_ctaid_x(), __nvvm_read_ptx_sreg_ctaid_y(),
             __nvvm_read_ptx_sreg_ctaid_z()},
            {__nvvm_read_ptx_sreg_nctaid_x(), __nvvm_read_ptx_sreg_nctaid_y(),
             __nvvm_read_ptx_sreg_nctaid_z()}};
}

// Neighbours that one instruction moves.
using Four = f32 __attribute__((vector_size(16)));

// Whether nothing is masked and every row starts at a multiple of 16 bytes.
template <int kRank>
KM_CTA_INLINE bool in_fours(const Window<f32, kRank>& slice) {
    bool suits = true;
    u32 offset = reinterpret_cast<unsigned long>(slice.whole.data) / sizeof(f32);
    for (int number = 0; number < kRank; ++number) {
        const Axis& axis = slice.axes[number];
        const i32 stride = slice.whole.strides[number];
        suits &= axis.has(0) && axis.has(axis.length - 1);
        suits &= number == kRank - 1 || axis.length == 1 || stride % 4 == 0;
        offset += u32(axis.start) * stride;
    }
    return suits && offset % 4 == 0;
}

template <int kRank, typename... Position>
KM_CTA_INLINE Four& four_at(const Window<f32, kRank>& slice, Position... position) {
    return *reinterpret_cast<Four*>(slice.at(position...).address);
}

}  // namespace km::cta
