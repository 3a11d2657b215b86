// Times one thing, chosen by word 0, and gives its ticks as the result.
#include "kmx.h"

enum { kOneCore, kFourCores, kAllCores, kEmptyParallel, kCommand, kRead, kInvalidate, kFlush };

static volatile uint32_t sums[4];

static void hash_and_add(int core, uint32_t turns) {
    uint32_t sum = 0;
    for (uint32_t turn = 0; turn < turns; ++turn) {
        const uint32_t hash = (turn ^ turn >> 16) * 2654435761u;
        sum += hash ^ hash >> 15;
    }
    sums[core] = sum;
}
static void hash_on_four(int core, void* turns) { hash_and_add(core, (uintptr_t)turns); }
static void hash_on_all(int cluster, int core, uint64_t turns) { hash_and_add(core, turns); }
static void nothing(int core, void* unused) {}

static void read_region(int cluster, int core, uint64_t unused) {
    uint64_t bytes, sum = 0;
    const uint64_t* words = kmx_region(0, &bytes);
    for (uint64_t at = 0; core == 0 && at < bytes / 8; ++at) sum += words[at];
    sums[core] = sum;
}

int kmx_main(int core) {
    if (kmx_cluster() != kmx_lead()) return kmx_serve();
    const uint32_t what = kmx_args_get()->words[0], turns = kmx_args_get()->words[1];
    const uint64_t start = kmx_time();
    if (what == kOneCore) hash_and_add(0, turns);
    if (what == kFourCores) kmx_parallel(hash_on_four, (void*)(uintptr_t)(turns / 4));
    if (what == kAllCores) kmx_parallel_all(hash_on_all, turns / 12);
    if (what == kRead) kmx_parallel_all(read_region, 0);
    if (what == kInvalidate) kmx_invalidate(0);
    if (what == kFlush) kmx_flush(0);
    for (int repeat = 0; what == kEmptyParallel && repeat < turns; ++repeat)
        kmx_parallel(nothing, 0);
    for (int repeat = 0; what == kCommand && repeat < turns; ++repeat) {
        static const km_command_t command = {.group = 1 << 16};
        uint32_t handle;
        kmx_event event;
        kmx_submit(&command, &handle);
        kmx_wait(handle, UINT64_MAX, &event);
    }
    const uint32_t ticks = kmx_time() - start;
    kmx_result(0, &ticks, 1);
    return 0;
}
