#include "commands.h"

enum { kSum = 1, kCount = 2, kMostCores = 16 };

// Sends a handler to every core, and adds up their results.
static uint32_t ask_all(uint32_t handler, uint32_t limit) {
    const uint32_t address = kmx_args_get()->words[0];
    const uint32_t each = kmx_args_get()->words[1];
    const uint32_t cores = kmx_args_get()->words[2];

    uint32_t handles[kMostCores];
    for (uint32_t core = 0; core < cores; ++core) {
        const km_command_t command = {
            .hdr = make_hdr(handler, KM_FLAG_RESULT),
            .group = make_group(core, 1),
            .a0 = address,
            .a1 = each,
            .a2 = limit,
        };
        kmx_submit(&command, &handles[core]);  // four fit in the ring, and in the depth
    }
    uint32_t total = 0;
    for (uint32_t core = 0; core < cores; ++core) {
        kmx_event event;
        kmx_wait(handles[core], UINT64_MAX, &event);
        total += result_in(event);
    }
    return total;
}

int kmx_main(int core) {
    uint32_t limit = 65535;
    uint32_t mean = ask_all(kSum, limit) / ask_all(kCount, limit);
    while (2 * mean != limit) {
        limit = 2 * mean;
        mean = ask_all(kSum, limit) / ask_all(kCount, limit);
    }
    kmx_result(0, &mean, 1);
    return 0;
}
