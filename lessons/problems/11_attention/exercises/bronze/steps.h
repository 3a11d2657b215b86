// The three steps of attention, for one strip of 32 queries.
#pragma once
#include "api/compute/bcast.h"
#include "api/compute/eltwise_unary/exp.h"
#include "api/compute/eltwise_unary/recip.h"
#include "api/compute/matmul.h"
#include "api/compute/reduce.h"
#include "pack_into.h"

constexpr uint32_t kQueries = 0;
constexpr uint32_t kKeys = 1;
constexpr uint32_t kValues = 2;
constexpr uint32_t kOnes = 3;
constexpr uint32_t kOut = 16;
constexpr uint32_t kScores = 24;
constexpr uint32_t kMax = 25;  // one tile
constexpr uint32_t kExp = 26;
constexpr uint32_t kScale = 27;  // one tile
constexpr uint32_t kWeights = 28;

// A head's q, k and v are so many tiles high and wide.
constexpr uint32_t kTokens = 10;
constexpr uint32_t kFeatures = 2;

inline void find_scores() {
    cb_wait_front(kQueries, kFeatures);
    cb_wait_front(kKeys, kTokens * kFeatures);
    matmul_init(kQueries, kKeys, true);
    for (uint32_t token = 0; token < kTokens; ++token) {
        tile_regs_acquire();
        for (uint32_t feature = 0; feature < kFeatures; ++feature) {
            matmul_tiles(kQueries, kKeys, feature, token * kFeatures + feature, 0);
        }
        pack_into(kScores, 1);
    }
}

inline void find_weights() {
    cb_wait_front(kOnes, 1);
    cb_wait_front(kScores, kTokens);
    reduce_init<PoolType::MAX, ReduceDim::REDUCE_ROW>(kScores, kOnes, kMax);
    tile_regs_acquire();
    for (uint32_t i = 0; i < kTokens; ++i) {
        reduce_tile<PoolType::MAX, ReduceDim::REDUCE_ROW>(kScores, kOnes, i, 0, 0);
    }
    pack_into(kMax, 1);
    reduce_uninit();

    cb_wait_front(kMax, 1);
    sub_bcast_cols_init(kScores, kMax);
    exp_tile_init();
    for (uint32_t i = 0; i < kTokens; ++i) {
        tile_regs_acquire();
        sub_tiles_bcast_cols(kScores, kMax, i, 0, 0);
        exp_tile(0);
        pack_into(kExp, 1);
    }

    cb_wait_front(kExp, kTokens);
    reduce_init<PoolType::SUM, ReduceDim::REDUCE_ROW>(kExp, kOnes, kScale);
    tile_regs_acquire();
    for (uint32_t i = 0; i < kTokens; ++i) {
        reduce_tile<PoolType::SUM, ReduceDim::REDUCE_ROW>(kExp, kOnes, i, 0, 0);
    }
    recip_tile_init();
    recip_tile(0);
    pack_into(kScale, 1);
    reduce_uninit();

    cb_wait_front(kScale, 1);
    mul_bcast_cols_init(kExp, kScale);
    for (uint32_t i = 0; i < kTokens; ++i) {
        tile_regs_acquire();
        mul_tiles_bcast_cols(kExp, kScale, i, 0, 0);
        pack_into(kWeights, 1);
    }
}

inline void mix_values() {
    cb_wait_front(kWeights, kTokens);
    cb_wait_front(kValues, kTokens * kFeatures);
    matmul_init(kWeights, kValues);
    tile_regs_acquire();
    for (uint32_t feature = 0; feature < kFeatures; ++feature) {
        for (uint32_t token = 0; token < kTokens; ++token) {
            matmul_tiles(kWeights, kValues, token, token * kFeatures + feature, feature);
        }
    }
    pack_into(kOut, kFeatures);
}
