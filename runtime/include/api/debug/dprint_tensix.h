// Printing a dest register, between tile_regs_acquire and tile_regs_commit.
#pragma once

#include "api/compute/compute_kernel_api.h"
#include "api/debug/dprint.h"

// As it is stored: face after face, a row of 16 values to a line.
template <bool kByFace = false>
FORCE_INLINE void dprint_tensix_dest_reg([[maybe_unused]] int tile = 0) {
    MATH(km::detail::call(km::abi::kPrintDest, tile, kByFace));
}
