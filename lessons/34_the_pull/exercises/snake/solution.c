#include "commands.h"

static uint32_t snake(int tensix, uint32_t had, uint64_t cores) {
    const uint32_t lap_start = had * cores;
    if (had % 2 == 0) return lap_start + tensix;
    return lap_start + cores - 1 - tensix;
}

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
    kmx_pull pull = {.units = units, .per = per, .mode = KMX_PULL_COUNT};
    pull.pick = snake;
    pull.arg = cores;
    kmx_event event;
    return kmx_pull_run(&command, &pull, &event);
}
