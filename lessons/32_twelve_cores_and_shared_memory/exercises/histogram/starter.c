#include "kmx.h"

static void count(int core, void* unused) {
    uint64_t length;
    const uint8_t* text = kmx_region(0, &length);
    uint32_t* counts = kmx_region(1, NULL);
    for (uint64_t at = core; at < length; at += 4) {
        ++counts[text[at]];
    }
}

int kmx_main(int core) { return kmx_parallel(count, NULL); }
