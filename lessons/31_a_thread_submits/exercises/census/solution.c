#include "kmx.h"

int kmx_main(int core) {
    const uint32_t* words = kmx_args_get()->words;
    uint32_t* counts = kmx_region(0, NULL);
    enum { kDepth = 4 };
    uint32_t handles[kDepth];
    for (uint32_t next = 0; next < words[2] + kDepth; ++next) {
        uint32_t* handle = &handles[next % kDepth];
        if (next >= kDepth) {
            kmx_event event;
            if (kmx_wait(*handle, UINT64_MAX, &event) != KMX_OK) return 1;
            if (event.kind != KM_EVENT_DONE) return 1;
            counts[next - kDepth] = event.ticks;
        }
        if (next < words[2]) {
            const km_command_t command = {.hdr = 1 | KM_FLAG_RESULT << 8,
                                          .group = next | 1 << 16,
                                          .a0 = words[0],
                                          .a1 = words[1],
                                          .a2 = words[3]};
            if (kmx_submit(&command, handle) != KMX_OK) return 1;
        }
    }
    return 0;
}
