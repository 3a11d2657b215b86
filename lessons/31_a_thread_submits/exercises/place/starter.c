#include "counting.h"

int kmx_main(int core) {
    uint32_t found = 0;
    // TODO: settle `found` a bit at a time, with count_below.
    kmx_result(0, &found, 1);
    return 0;
}
