#include "kmx.h"

int kmx_main(int core) {
    uint64_t length;
    const uint8_t* text = kmx_region(0, &length);
    uint32_t* counts = kmx_region(1, NULL);
    for (uint64_t at = 0; at < length; ++at) ++counts[text[at]];
    return 0;
}
