#include "steps.h"

// Makes one tile, with each row's maximum in every column.
void kernel_main() {
    const uint32_t tiles = get_arg_val<uint32_t>(0);

    compute_kernel_hw_startup(kIn, kOnes, kOut);
    cb_wait_front(kOnes, 1);
    reduce_init<PoolType::MAX, ReduceDim::REDUCE_ROW>(kIn, kOnes, kFolded);
    tile_regs_acquire();
    for (uint32_t i = 0; i < tiles; ++i) {
        cb_wait_front(kIn, 1);
        reduce_tile<PoolType::MAX, ReduceDim::REDUCE_ROW>(kIn, kOnes, 0, 0, 0);
        cb_pop_front(kIn, 1);
    }
    pack_into(kFolded, 1);
    reduce_uninit();

    // The zeros beside column 0 would beat a negative maximum, if this tile were folded again.
    cb_wait_front(kFolded, 1);
    mul_bcast_cols_init(kOnes, kFolded);
    tile_regs_acquire();
    mul_tiles_bcast_cols(kOnes, kFolded, 0, 0, 0);
    pack_into(kOut, 1);
}
