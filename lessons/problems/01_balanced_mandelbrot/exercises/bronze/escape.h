#pragma once
#include <stdint.h>

constexpr uint32_t kLimit = 256;

// Whole numbers stand for fractions: 4096 means 1.0.
inline uint32_t steps_to_escape(int cx, int cy) {
    int x = 0, y = 0;
    for (uint32_t steps = 0; steps < kLimit; ++steps) {
        if (x * x + y * y > 4 * 4096 * 4096) return steps;
        const int next_x = ((x * x - y * y) >> 12) + cx;
        y = ((2 * x * y) >> 12) + cy;
        x = next_x;
    }
    return kLimit;
}
