#include "commands.h"

enum { kRangeCycles = 16000 };  // about 12 µs, which is two round trips

int kmx_main(int core) {
    const uint32_t units = kmx_args_get()->words[0];
    const uint32_t mean_cycles = kmx_args_get()->words[1];
    const uint32_t address = kmx_args_get()->words[2];
    if (kmx_cluster() != kmx_lead()) return kmx_serve();

    const km_command_t command = {
        .hdr = make_hdr(1, 0),
        .group = make_group(0, 120),
        .a0 = address,
    };
    const uint32_t per = kRangeCycles / mean_cycles + 1;
    kmx_pull pull = {.units = units, .per = per, .mode = KMX_PULL_COUNT};
    kmx_event event;
    return kmx_pull_run(&command, &pull, &event);
}
