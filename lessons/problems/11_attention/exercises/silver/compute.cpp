#include "steps.h"

// Compute now empties the buffers of scores and of weights itself.
void kernel_main() {
    compute_kernel_hw_startup<SrcOrder::Reverse>(kQueries, kKeys, kOut);
    find_scores();
    find_weights();
    mix_values();
}
