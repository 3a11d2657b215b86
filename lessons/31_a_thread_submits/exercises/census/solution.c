#include "commands.h"

int kmx_main(int core) {
    const uint32_t address = kmx_args_get()->words[0];
    const uint32_t each = kmx_args_get()->words[1];
    const uint32_t cores = kmx_args_get()->words[2];
    const uint32_t limit = kmx_args_get()->words[3];
    uint32_t* counts = kmx_region(0, NULL);

    enum { kDepth = 4 };
    uint32_t handles[kDepth];
    for (uint32_t next = 0; next < cores + kDepth; ++next) {
        // This held the handle of the command that was sent kDepth turns ago.
        uint32_t* handle = &handles[next % kDepth];
        if (next >= kDepth) {
            kmx_event event;
            if (kmx_wait(*handle, UINT64_MAX, &event) != KMX_OK) return 1;
            if (event.kind != KM_EVENT_DONE) return 1;
            counts[next - kDepth] = result_in(event);
        }
        if (next < cores) {
            const km_command_t command = {
                .hdr = make_hdr(1, KM_FLAG_RESULT),
                .group = make_group(next, 1),
                .a0 = address,
                .a1 = each,
                .a2 = limit,
            };
            if (kmx_submit(&command, handle) != KMX_OK) return 1;
        }
    }
    return 0;
}
