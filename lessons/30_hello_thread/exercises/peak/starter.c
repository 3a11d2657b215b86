#include "kmx.h"

int kmx_main(int core) {
    uint32_t number = kmx_args_get()->words[0];
    uint32_t peak = number;
    while (number > 1) {
        if (number % 2 == 0) {
            number = number / 2;
        } else {
            number = 3 * number + 1;
        }
        // TODO: keep the peak, and make room for it.
    }
    const uint32_t halves[2] = {peak, 0};
    kmx_result(0, halves, 2);
    return 0;
}
