#include "kmx.h"

static uint32_t snake(int core, uint32_t had, uint64_t cores) {
    return had * cores + (had % 2 ? cores - 1 - core : core);
}

int kmx_main(int core) {
    const uint32_t* words = kmx_args_get()->words;
    const km_command_t command = {
        .hdr = 1, .group = words[2] << 16, .a0 = words[0], .a1 = words[3]};
    kmx_pull pull = {.units = words[0], .per = words[1], .mode = KMX_PULL_COUNT};
    pull.pick = snake;
    pull.arg = words[2];
    kmx_event event;
    return kmx_pull_run(&command, &pull, &event);
}
