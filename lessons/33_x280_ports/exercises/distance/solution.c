#include "commands.h"

static void serve(int cluster, int x280_core, uint64_t cores) {
    uint32_t* sums = kmx_region(0, NULL);
    while (kmx_port_open()) {
        for (int tensix = 0; tensix < cores; ++tensix) {
            if (kmx_port_owner(tensix) != x280_core) continue;
            kmx_message message;
            if (kmx_port_asked(tensix, &message) == KMX_OK) {
                const double x = message.w[0];
                const double y = message.w[1];
                const uint32_t distance = __builtin_sqrt(x * x + y * y);
                kmx_port_answer(tensix, message.sequence, distance, 0, 0);
            }
            if (kmx_port_told(tensix, &message) == KMX_OK) sums[tensix] = message.w[0];
        }
    }
}

int kmx_main(int core) {
    const uint32_t cores = kmx_args_get()->words[0];
    const uint32_t points_address = kmx_args_get()->words[1];
    if (kmx_cluster() != kmx_lead()) return kmx_serve();

    const km_command_t command = {
        .hdr = make_hdr(1, 0),
        .group = make_group(0, cores),
        .a0 = points_address,
    };
    kmx_event event;
    return kmx_port_run(&command, serve, cores, &event);
}
