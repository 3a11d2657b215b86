#pragma once
#include "kmx.h"

enum { kCount = 1, kMostCores = 16, kPatience = KMX_TICKS_PER_SECOND / 1000 };

// How many readings of all the cores are below `limit`, or -1 if a command failed.
static int count_below(uint32_t limit) {
    const uint32_t address = kmx_args_get()->words[0];
    const uint32_t each = kmx_args_get()->words[1];
    const uint32_t cores = kmx_args_get()->words[2];

    uint32_t handles[kMostCores];
    for (uint32_t core = 0; core < cores; ++core) {
        const km_command_t command = {
            .hdr = kCount | KM_FLAG_RESULT << 8,
            .group = core | 1 << 16,
            .a0 = address,
            .a1 = each,
            .a2 = limit,
        };
        if (kmx_submit(&command, &handles[core]) != KMX_OK) return -1;
    }
    int total = 0;
    for (uint32_t core = 0; core < cores; ++core) {
        kmx_event event;
        if (kmx_wait(handles[core], kmx_time() + kPatience, &event) != KMX_OK) return -1;
        if (event.kind != KM_EVENT_DONE) {
            kmx_progress(event.auxiliary);  // the reason for a rejection
            return -1;
        }
        total += event.ticks;
    }
    return total;
}
