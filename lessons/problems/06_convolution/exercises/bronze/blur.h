#pragma once
#include "band.h"
#include "komorebi/device/km_worker.hpp"

// A pixel twice, plus those above and below it. `rows` starts with the row above.
inline uint32_t column_sum(volatile tt_l1_ptr uint8_t* rows, uint32_t column) {
    return rows[column] + 2 * rows[kWidth + column] + rows[2 * kWidth + column];
}

// Blurs the middle one of the three rows at `source`. Each column's sum serves three pixels.
inline void blur_row(uint32_t source, uint32_t target) {
    auto* rows = reinterpret_cast<volatile tt_l1_ptr uint8_t*>(source);
    auto* blurred = reinterpret_cast<volatile tt_l1_ptr uint8_t*>(target);

    uint32_t left = column_sum(rows, kWidth - 1);
    uint32_t middle = column_sum(rows, 0);
    for (uint32_t column = 0; column < kWidth; ++column) {
        const uint32_t right = column_sum(rows, (column + 1) % kWidth);
        blurred[column] = (left + 2 * middle + right + 8) / 16;
        left = middle;
        middle = right;
    }
}
