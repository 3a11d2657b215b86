#include "commands.h"

int kmx_main(int core) {
    const uint32_t address = kmx_args_get()->words[0];
    const uint32_t each = kmx_args_get()->words[1];
    const uint32_t cores = kmx_args_get()->words[2];
    const uint32_t limit = kmx_args_get()->words[3];
    uint32_t* counts = kmx_region(0, NULL);

    // TODO: send handler 1 to each core, with the address, `each` and the limit in a0 to a2.
    return 0;
}
