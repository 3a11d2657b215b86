#include "kmx.h"

int kmx_main(int core) {
    const float capacity = kmx_args_get()->words[0];
    uint64_t bytes;
    const float* rain = kmx_region(0, &bytes);
    float* levels = kmx_region(1, NULL);
    const uint64_t days = bytes / sizeof(float);

    float level = 0.0f;
    uint32_t overflows = 0;
    for (uint64_t day = 0; day < days; ++day) {
        level = 0.9f * level + rain[day];
        if (level > capacity) {
            level = capacity;
            overflows += 1;
        }
        levels[day] = level;
    }
    kmx_result(0, &overflows, 1);
    return 0;
}
