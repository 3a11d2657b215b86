#include "kmx.h"

int kmx_main(int core) {
    const uint32_t* words = kmx_args_get()->words;
    uint32_t* counts = kmx_region(0, NULL);
    // TODO: handler 1 on each core, with a0 = words[0], a1 = words[1] and a2 = words[3].
    return 0;
}
