#include "counting.h"

int kmx_main(int core) {
    const int k = kmx_args_get()->words[3];

    uint32_t found = 0;
    for (int bit = 15; bit >= 0; --bit) {
        const uint32_t guess = found + (1 << bit);
        const int below = count_below(guess);
        if (below < 0) return 1;
        if (below < k) found = guess;
    }
    kmx_result(0, &found, 1);
    return 0;
}
