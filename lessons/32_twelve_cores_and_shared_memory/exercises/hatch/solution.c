#include "commands.h"

enum { kEncipher = 2, kHatchWords = 64 };

int kmx_main(int core) {
    uint32_t* hatch = kmx_region(0, NULL);
    uint64_t bytes;
    uint32_t* message = kmx_region(1, &bytes);

    const km_command_t command = {
        .hdr = make_hdr(kEncipher, 0),
        .group = make_group(0, 1),
    };
    for (uint64_t first = 0; first < bytes / 4; first += kHatchWords) {
        for (int n = 0; n < kHatchWords; ++n) hatch[n] = message[first + n];
        kmx_flush(0);

        uint32_t handle;
        kmx_event event;
        if (kmx_submit(&command, &handle) != KMX_OK) return 1;
        if (kmx_wait(handle, UINT64_MAX, &event) != KMX_OK) return 1;

        kmx_invalidate(0);
        for (int n = 0; n < kHatchWords; ++n) message[first + n] = hatch[n];
    }
    return 0;
}
