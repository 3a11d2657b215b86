#include "commands.h"

int kmx_main(int core) {
    const uint32_t address = kmx_args_get()->words[0];
    const uint32_t each = kmx_args_get()->words[1];
    const uint32_t cores = kmx_args_get()->words[2];

    // TODO: lower the limit until it stays the same, and give the mean.
    return 0;
}
