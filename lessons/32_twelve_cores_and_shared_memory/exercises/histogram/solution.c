#include "kmx.h"

static void count(int core, void* unused) {
    uint64_t length;
    const uint8_t* text = kmx_region(0, &length);
    uint32_t* counts = kmx_region(1, NULL);
    for (uint64_t at = core; at < length; at += 4) {
        __atomic_fetch_add(&counts[text[at]], 1, __ATOMIC_RELAXED);
    }
}

int kmx_main(int core) { return kmx_parallel(count, NULL); }
