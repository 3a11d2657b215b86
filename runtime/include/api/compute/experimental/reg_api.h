// Passing dest round so that math clears it, not pack.
#pragma once

#include "api/compute/reg_api.h"

namespace ckernel {

template <bool kWide = DST_ACCUM_MODE>
ALWI void tile_regs_acquire_math_clear() {
    km::detail::expect_dest<kWide>();
    tile_regs_acquire();
    km::detail::on_math(km::abi::kClearDest);
}

// The registers keep their values, which a plain tile_regs_acquire would find there.
ALWI void tile_regs_release_math_clear() {
    km::detail::on_pack(km::abi::kRelease, km::abi::kKeepValues);
}

}  // namespace ckernel
