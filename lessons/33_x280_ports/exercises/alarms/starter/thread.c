#include "commands.h"

int kmx_main(int core) {
    const uint32_t cores = kmx_args_get()->words[0];
    const uint32_t address = kmx_args_get()->words[1];
    const uint32_t each = kmx_args_get()->words[2];
    const uint32_t limit = kmx_args_get()->words[3];

    // TODO: run the readers, and serve them with a function of yours.
    return 0;
}
