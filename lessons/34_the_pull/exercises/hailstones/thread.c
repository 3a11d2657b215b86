#include "kmx.h"

// Words: units, units a range, Tensix cores, the totals' address. Region 0 is the log.
int kmx_main(int core) {
    const uint32_t* words = kmx_args_get()->words;
    const km_command_t command = {
        .hdr = 1, .group = words[2] << 16, .a0 = words[0], .a1 = words[3]};
    const kmx_pull pull = {.units = words[0], .per = words[1], .mode = KMX_PULL_LOG};
    kmx_event event;
    return kmx_pull_run(&command, &pull, &event);
}
