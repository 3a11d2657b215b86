#include "steps.h"

void kernel_main() {
    compute_kernel_hw_startup<SrcOrder::Reverse>(kQueries, kKeys, kScores);
    find_scores();
}
