#include "counting.h"

int kmx_main(int core) {
    uint32_t found = 0;
    const int rank = kmx_args_get()->words[3];
    for (int bit = 15; bit >= 0; --bit) {
        const int below = count_below(found | 1 << bit);
        if (below < 0) return 1;
        if (below < rank) found |= 1 << bit;
    }
    kmx_result(0, &found, 1);
    return 0;
}
