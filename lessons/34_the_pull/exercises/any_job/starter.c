#include "commands.h"

int kmx_main(int core) {
    const uint32_t units = kmx_args_get()->words[0];
    const uint32_t mean_cycles = kmx_args_get()->words[1];
    const uint32_t address = kmx_args_get()->words[2];

    // TODO: choose the size of a range, and deal the units to all 120 cores.
    return 0;
}
