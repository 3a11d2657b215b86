#include "hailstone.h"
#include "kmx.h"

static void fill(int cluster, int core, uint64_t count) {
    uint32_t* steps = kmx_region(0, NULL);
    const uint32_t me = (cluster - 1) * 4 + core;
    for (uint32_t i = me; i < count; i += 12) steps[i] = steps_from(i);
}

int kmx_main(int core) {
    const uint32_t count = kmx_args_get()->words[0];
    if (kmx_cluster() != kmx_lead()) return kmx_serve();
    return kmx_parallel_all(fill, count);
}
