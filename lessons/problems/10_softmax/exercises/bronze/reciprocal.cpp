#include "steps.h"

// Adds up the pieces' sums, and makes one tile with the reciprocals.
void kernel_main() {
    const uint32_t tiles = get_arg_val<uint32_t>(0);

    compute_kernel_hw_startup(kIn, kOnes, kOut);
    sum_rows(kIn, tiles, kOut);
    recip_tile_init();
    recip_tile(0);
    pack_into(kOut, 1);
    reduce_uninit();
}
