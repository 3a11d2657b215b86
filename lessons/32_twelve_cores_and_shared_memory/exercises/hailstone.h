#pragma once
#include <stdint.h>

static inline uint32_t steps_from(uint32_t number) {
    uint32_t steps = 0;
    while (number > 1) {
        number = number % 2 ? 3 * number + 1 : number / 2;
        steps += 1;
    }
    return steps;
}
