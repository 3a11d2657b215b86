#pragma once
#include "api/compute/bcast.h"
#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/eltwise_unary/binop_with_scalar.h"
#include "api/compute/eltwise_unary/rsqrt.h"
#include "api/compute/pack.h"
#include "api/compute/reduce.h"
#include "api/compute/reg_api.h"
#include "buffers.h"

// Hands the first dest registers to the packer, as the next pages of a buffer.
inline void pack_into(uint32_t cb, uint32_t tiles) {
    tile_regs_commit();
    cb_reserve_back(cb, tiles);
    tile_regs_wait();
    for (uint32_t i = 0; i < tiles; ++i) pack_tile(i, cb);
    tile_regs_release();
    cb_push_back(cb, tiles);
}

// Acquires dest, and leaves each row's mean in register 0. The caller packs it.
inline void mean_of_rows(uint32_t in, uint32_t tiles, uint32_t out) {
    cb_wait_front(kScaler, 1);
    cb_wait_front(in, tiles);
    reduce_init<PoolType::SUM, ReduceDim::REDUCE_ROW>(in, kScaler, out);
    tile_regs_acquire();
    for (uint32_t i = 0; i < tiles; ++i) {
        reduce_tile<PoolType::SUM, ReduceDim::REDUCE_ROW>(in, kScaler, i, 0, 0);
    }
}

inline void find_mean(uint32_t in, uint32_t tiles) {
    mean_of_rows(in, tiles, kMean);
    pack_into(kMean, 1);
    reduce_uninit();
}

inline void find_scale(uint32_t squares, uint32_t tiles) {
    mean_of_rows(squares, tiles, kScale);
    binop_with_scalar_tile_init();
    add_unary_tile(0, kEpsilon);
    rsqrt_tile_init();
    rsqrt_tile(0);
    pack_into(kScale, 1);
    reduce_uninit();
}
