#include "steps.h"

constexpr uint32_t kBlock = 4;

// Works the exponentials out again, since they were not kept, and scales them.
void kernel_main() {
    const uint32_t tiles = get_arg_val<uint32_t>(0);

    compute_kernel_hw_startup(kIn, kOnes, kOut);
    for (uint32_t done = 0; done < tiles; done += kBlock) {
        exponentiate(kBlock);
        scale(kBlock);
    }
}
