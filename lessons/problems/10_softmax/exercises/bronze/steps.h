#pragma once
#include "api/compute/bcast.h"
#include "api/compute/eltwise_unary/exp.h"
#include "api/compute/eltwise_unary/recip.h"
#include "api/compute/reduce.h"
#include "pack_into.h"

constexpr uint32_t kIn = 0;
constexpr uint32_t kOnes = 1;
constexpr uint32_t kMax = 2;    // one tile: each row's maximum
constexpr uint32_t kScale = 3;  // one tile: 1 / each row's sum
constexpr uint32_t kOut = 16;
constexpr uint32_t kExp = 24;
constexpr uint32_t kFolded = 25;

// Acquires dest, and adds up the rows of the next tiles in register 0. The caller packs it.
inline void sum_rows(uint32_t in, uint32_t tiles, uint32_t out) {
    cb_wait_front(kOnes, 1);
    cb_wait_front(in, tiles);
    reduce_init<PoolType::SUM, ReduceDim::REDUCE_ROW>(in, kOnes, out);
    tile_regs_acquire();
    for (uint32_t i = 0; i < tiles; ++i) {
        reduce_tile<PoolType::SUM, ReduceDim::REDUCE_ROW>(in, kOnes, i, 0, 0);
    }
    cb_pop_front(in, tiles);
}

inline void exponentiate(uint32_t tiles) {
    cb_wait_front(kMax, 1);
    sub_bcast_cols_init(kIn, kMax);
    exp_tile_init();
    for (uint32_t i = 0; i < tiles; ++i) {
        cb_wait_front(kIn, 1);
        tile_regs_acquire();
        sub_tiles_bcast_cols(kIn, kMax, 0, 0, 0);
        exp_tile(0);
        pack_into(kExp, 1);
        cb_pop_front(kIn, 1);
    }
}

inline void scale(uint32_t tiles) {
    cb_wait_front(kScale, 1);
    mul_bcast_cols_init(kExp, kScale);
    for (uint32_t i = 0; i < tiles; ++i) {
        cb_wait_front(kExp, 1);
        tile_regs_acquire();
        mul_tiles_bcast_cols(kExp, kScale, 0, 0, 0);
        pack_into(kOut, 1);
        cb_pop_front(kExp, 1);
    }
}
