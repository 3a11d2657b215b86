#include "kmx.h"

int kmx_main(int core) {
    const uint32_t* words = kmx_args_get()->words;
    const km_command_t command = {
        .hdr = 1, .group = words[2] << 16, .a0 = words[0], .a1 = words[3]};
    kmx_pull pull = {.units = words[0], .per = words[1], .mode = KMX_PULL_COUNT};
    // TODO: give the pull a pick function of yours.
    kmx_event event;
    return kmx_pull_run(&command, &pull, &event);
}
