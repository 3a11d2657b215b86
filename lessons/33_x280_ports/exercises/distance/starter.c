#include "kmx.h"

static void serve(int cluster, int x280_core, uint64_t cores) {
    // TODO: answer the asks, and keep the tells.
}

int kmx_main(int core) {
    if (kmx_cluster() != kmx_lead()) return kmx_serve();
    const uint32_t* words = kmx_args_get()->words;
    const km_command_t command = {.hdr = 1, .group = words[0] << 16, .a0 = words[1]};
    kmx_event event;
    return kmx_port_run(&command, serve, words[0], &event);
}
