#include "commands.h"

int kmx_main(int core) {
    const uint32_t units = kmx_args_get()->words[0];
    const uint32_t per = kmx_args_get()->words[1];
    const uint32_t cores = kmx_args_get()->words[2];
    const uint32_t total_address = kmx_args_get()->words[3];

    const km_command_t command = {
        .hdr = make_hdr(1, 0),
        .group = make_group(0, cores),
        .a0 = units,
        .a1 = total_address,
    };
    const kmx_pull pull = {.units = units, .per = per, .mode = KMX_PULL_LOG, .log = 0};
    kmx_event event;
    return kmx_pull_run(&command, &pull, &event);
}
