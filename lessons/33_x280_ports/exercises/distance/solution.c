#include "kmx.h"

static void serve(int cluster, int x280_core, uint64_t cores) {
    uint32_t* sums = kmx_region(0, NULL);
    while (kmx_port_open()) {
        for (int t = 0; t < cores; ++t) {
            if (kmx_port_owner(t) != x280_core) continue;
            kmx_message message;
            if (kmx_port_asked(t, &message) == KMX_OK) {
                const double x = message.w[0], y = message.w[1];
                kmx_port_answer(t, message.sequence, __builtin_sqrt(x * x + y * y), 0, 0);
            }
            if (kmx_port_told(t, &message) == KMX_OK) sums[t] = message.w[0];
        }
    }
}

int kmx_main(int core) {
    if (kmx_cluster() != kmx_lead()) return kmx_serve();
    const uint32_t* words = kmx_args_get()->words;
    const km_command_t command = {.hdr = 1, .group = words[0] << 16, .a0 = words[1]};
    kmx_event event;
    return kmx_port_run(&command, serve, words[0], &event);
}
