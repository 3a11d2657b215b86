#include "commands.h"

static void serve(int cluster, int x280_core, uint64_t cores) {
    // TODO: answer the asks, and keep the tells.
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
