#pragma once
#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"

// Hands the first dest registers to the packer, as the next pages of a buffer.
inline void pack_into(uint32_t cb, uint32_t tiles) {
    tile_regs_commit();
    cb_reserve_back(cb, tiles);
    tile_regs_wait();
    for (uint32_t i = 0; i < tiles; ++i) pack_tile(i, cb);
    tile_regs_release();
    cb_push_back(cb, tiles);
}
