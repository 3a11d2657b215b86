#include "api/dataflow/dataflow_api.h"
#include "buffers.h"

// The pages of a buffer on a tensor are full already.
inline void hand_over(uint32_t cb, uint32_t pages) {
    cb_reserve_back(cb, pages);
    cb_push_back(cb, pages);
}

void kernel_main() {
    hand_over(kScaler, 1);
    hand_over(kIn, kWidth);
    hand_over(kGain, kWidth);
    hand_over(kShift, kWidth);
}
