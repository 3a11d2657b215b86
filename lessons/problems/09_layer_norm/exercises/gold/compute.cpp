#include "sweeps.h"

// Both sums first grow in one dest register, so that a tile reduce has one tile left to fold.
void kernel_main() {
    compute_kernel_hw_startup(kIn, kScaler, kOut);

    // The two unpackers bring two tiles at once. kSquares is still free to hold their sum.
    cb_wait_front(kIn, kWidth);
    add_init(kIn, kIn, true);
    tile_regs_acquire();
    for (uint32_t i = 0; i < kWidth; i += 2) add_tiles(kIn, kIn, i, i + 1, 0);
    pack_into(kSquares, 1);
    find_mean(kSquares, 1);
    cb_pop_front(kSquares, 1);
    centre();

    mul_init(kCentred, kCentred);
    tile_regs_acquire();
    for (uint32_t first = 0; first < kWidth; first += kBlock) {
        cb_wait_front(kCentred, first + kBlock);
        for (uint32_t i = first; i < first + kBlock; ++i) mul_tiles(kCentred, kCentred, i, i, 0);
    }
    pack_into(kSquares, 1);
    find_scale(kSquares, 1);

    scale_gain_and_shift();
}
