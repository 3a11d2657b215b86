// Older spellings of transpose.h.
#pragma once

#include "api/compute/transpose.h"

#warning "'api/compute/transpose_wh.h' is deprecated: km:removed-call api/compute/transpose.h"

namespace ckernel {

KM_REMOVED("compute_kernel_hw_startup(in, out) once, then transpose_init(in)")
ALWI void transpose_wh_init(uint32_t in, uint32_t out) {
    km::detail::start_up(in, in, out, km::abi::kMayRepeat);
    transpose_init(in);
}
KM_REMOVED("transpose_init")
ALWI void transpose_wh_init_short(uint32_t in) { transpose_init(in); }
KM_REMOVED("transpose_tile")
ALWI void transpose_wh_tile(uint32_t in, uint32_t tile, uint32_t dest) {
    transpose_tile(in, tile, dest);
}

}  // namespace ckernel
