#include "steps.h"

// The exponentials are still in L1, from the launch that summed them.
void kernel_main() {
    const uint32_t tiles = get_arg_val<uint32_t>(0);

    compute_kernel_hw_startup(kExp, kScale, kOut);
    scale(tiles);
}
