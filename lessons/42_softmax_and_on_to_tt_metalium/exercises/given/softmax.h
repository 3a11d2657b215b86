#pragma once
#include "api/compute/bcast.h"
#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_unary/exp.h"
#include "api/compute/eltwise_unary/recip.h"
#include "api/compute/pack.h"
#include "api/compute/reduce.h"
#include "api/compute/reg_api.h"
#include "buffers.h"

// Hands dest register 0 to the packer, as the next page of a buffer.
inline void pack_into(uint32_t cb) {
    tile_regs_commit();
    cb_reserve_back(cb, 1);
    tile_regs_wait();
    pack_tile(0, cb);
    tile_regs_release();
    cb_push_back(cb, 1);
}

template <PoolType kType>
void fold_rows(uint32_t in, uint32_t width, uint32_t out) {
    cb_wait_front(in, width);
    reduce_init<kType, ReduceDim::REDUCE_ROW>(in, kOnes, out);
    tile_regs_acquire();
    for (uint32_t i = 0; i < width; ++i)
        reduce_tile<kType, ReduceDim::REDUCE_ROW>(in, kOnes, i, 0, 0);
    if constexpr (kType == PoolType::SUM) {  // we shall multiply, as there is no broadcast division
        recip_tile_init();
        recip_tile(0);
    }
    pack_into(out);
    reduce_uninit();
}

inline void softmax_strip(uint32_t width) {
    cb_wait_front(kOnes, 1);
    fold_rows<PoolType::MAX>(kIn, width, kMax);

    cb_wait_front(kMax, 1);
    sub_bcast_cols_init(kIn, kMax);
    exp_tile_init();
    for (uint32_t i = 0; i < width; ++i) {
        tile_regs_acquire();
        sub_tiles_bcast_cols(kIn, kMax, i, 0, 0);
        exp_tile(0);
        pack_into(kExp);
    }
    cb_pop_front(kIn, width);
    cb_pop_front(kMax, 1);

    fold_rows<PoolType::SUM>(kExp, width, kScale);

    cb_wait_front(kScale, 1);
    mul_bcast_cols_init(kExp, kScale);
    for (uint32_t i = 0; i < width; ++i) {
        tile_regs_acquire();
        mul_tiles_bcast_cols(kExp, kScale, i, 0, 0);
        pack_into(kOut);
    }
    cb_pop_front(kExp, width);
    cb_pop_front(kScale, 1);
    cb_pop_front(kOnes, 1);
}
