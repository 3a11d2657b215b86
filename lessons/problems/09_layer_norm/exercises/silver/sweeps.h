#pragma once
#include "steps.h"

// A block shares one reserve, one hand-over of dest and one push among its tiles.
constexpr uint32_t kBlock = 8;

inline void centre() {
    cb_wait_front(kMean, 1);
    sub_bcast_cols_init(kIn, kMean);
    for (uint32_t first = 0; first < kWidth; first += kBlock) {
        tile_regs_acquire();
        for (uint32_t i = 0; i < kBlock; ++i) sub_tiles_bcast_cols(kIn, kMean, first + i, 0, i);
        pack_into(kCentred, kBlock);
    }
}

inline void scale_gain_and_shift() {
    cb_wait_front(kScale, 1);
    mul_bcast_cols_init(kCentred, kScale);
    for (uint32_t first = 0; first < kWidth; first += kBlock) {
        tile_regs_acquire();
        for (uint32_t i = 0; i < kBlock; ++i) {
            mul_tiles_bcast_cols(kCentred, kScale, first + i, 0, i);
        }
        pack_into(kNormal, kBlock);
    }

    cb_wait_front(kGain, kWidth);
    mul_bcast_rows_init(kNormal, kGain);
    for (uint32_t first = 0; first < kWidth; first += kBlock) {
        cb_wait_front(kNormal, first + kBlock);
        tile_regs_acquire();
        for (uint32_t i = 0; i < kBlock; ++i) {
            mul_tiles_bcast_rows(kNormal, kGain, first + i, first + i, i);
        }
        pack_into(kGained, kBlock);
    }

    cb_wait_front(kShift, kWidth);
    add_bcast_rows_init(kGained, kShift);
    for (uint32_t first = 0; first < kWidth; first += kBlock) {
        cb_wait_front(kGained, first + kBlock);
        tile_regs_acquire();
        for (uint32_t i = 0; i < kBlock; ++i) {
            add_tiles_bcast_rows(kGained, kShift, first + i, first + i, i);
        }
        pack_into(kOut, kBlock);
    }
}
