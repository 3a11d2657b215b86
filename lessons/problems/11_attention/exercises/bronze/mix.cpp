#include "steps.h"

void kernel_main() {
    compute_kernel_hw_startup<SrcOrder::Reverse>(kWeights, kValues, kOut);
    mix_values();
}
