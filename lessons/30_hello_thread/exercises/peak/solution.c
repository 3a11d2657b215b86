#include "kmx.h"

int kmx_main(int core) {
    uint64_t number = kmx_args_get()->words[0];
    uint64_t peak = number;
    while (number > 1) {
        if (number % 2 == 0) {
            number = number / 2;
        } else {
            number = 3 * number + 1;
        }
        if (number > peak) peak = number;
    }
    const uint32_t halves[2] = {peak, peak >> 32};
    kmx_result(0, halves, 2);
    return 0;
}
