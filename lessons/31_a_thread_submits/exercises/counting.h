#pragma once
#include "kmx.h"

enum { kCount = 1, kMostCores = 16, kPatience = KMX_TICKS_PER_SECOND / 1000 };

// Words: the readings' address, readings a core, cores. Returns -1 if a command failed.
static int count_below(uint32_t limit) {
    const uint32_t* words = kmx_args_get()->words;
    uint32_t handles[kMostCores];
    for (uint32_t core = 0; core < words[2]; ++core) {
        const km_command_t command = {.hdr = kCount | KM_FLAG_RESULT << 8,
                                      .group = core | 1 << 16,
                                      .a0 = words[0],
                                      .a1 = words[1],
                                      .a2 = limit};
        if (kmx_submit(&command, &handles[core]) != KMX_OK) return -1;
    }
    int total = 0;
    for (uint32_t core = 0; core < words[2]; ++core) {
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
