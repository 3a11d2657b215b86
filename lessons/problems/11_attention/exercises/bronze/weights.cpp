#include "steps.h"

void kernel_main() {
    compute_kernel_hw_startup(kScores, kOnes, kWeights);
    find_weights();
}
