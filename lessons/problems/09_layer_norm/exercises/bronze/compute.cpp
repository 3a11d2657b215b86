#include "steps.h"

void kernel_main() {
    compute_kernel_hw_startup(kIn, kScaler, kOut);
    find_mean(kIn, kWidth);

    cb_wait_front(kMean, 1);
    sub_bcast_cols_init(kIn, kMean);
    for (uint32_t i = 0; i < kWidth; ++i) {
        tile_regs_acquire();
        sub_tiles_bcast_cols(kIn, kMean, i, 0, 0);
        pack_into(kCentred, 1);
    }

    cb_wait_front(kCentred, kWidth);
    mul_init(kCentred, kCentred);
    for (uint32_t i = 0; i < kWidth; ++i) {
        tile_regs_acquire();
        mul_tiles(kCentred, kCentred, i, i, 0);
        pack_into(kSquares, 1);
    }
    find_scale(kSquares, kWidth);

    cb_wait_front(kScale, 1);
    mul_bcast_cols_init(kCentred, kScale);
    for (uint32_t i = 0; i < kWidth; ++i) {
        tile_regs_acquire();
        mul_tiles_bcast_cols(kCentred, kScale, i, 0, 0);
        pack_into(kNormal, 1);
    }

    cb_wait_front(kNormal, kWidth);
    cb_wait_front(kGain, kWidth);
    mul_bcast_rows_init(kNormal, kGain);
    for (uint32_t i = 0; i < kWidth; ++i) {
        tile_regs_acquire();
        mul_tiles_bcast_rows(kNormal, kGain, i, i, 0);
        pack_into(kGained, 1);
    }

    cb_wait_front(kGained, kWidth);
    cb_wait_front(kShift, kWidth);
    add_bcast_rows_init(kGained, kShift);
    for (uint32_t i = 0; i < kWidth; ++i) {
        tile_regs_acquire();
        add_tiles_bcast_rows(kGained, kShift, i, i, 0);
        pack_into(kOut, 1);
    }
}
