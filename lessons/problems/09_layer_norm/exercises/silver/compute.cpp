#include "sweeps.h"

void kernel_main() {
    compute_kernel_hw_startup(kIn, kScaler, kOut);
    find_mean(kIn, kWidth);
    centre();

    mul_init(kCentred, kCentred);
    for (uint32_t first = 0; first < kWidth; first += kBlock) {
        cb_wait_front(kCentred, first + kBlock);
        tile_regs_acquire();
        for (uint32_t i = 0; i < kBlock; ++i)
            mul_tiles(kCentred, kCentred, first + i, first + i, i);
        pack_into(kSquares, kBlock);
    }
    find_scale(kSquares, kWidth);

    scale_gain_and_shift();
}
