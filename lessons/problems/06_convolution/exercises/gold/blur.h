#pragma once
#include "band.h"
#include "komorebi/device/km_worker.hpp"

// One load fetches four pixels, the first in the word's lowest byte. A mask spreads two of them
// over the halves of a word, where sums of up to 16 * 255 + 8 cannot run into each other.
constexpr uint32_t kWords = kWidth / 4, kTwoPixels = 0x00FF00FF, kTwoEights = 0x00080008;

struct Sums {
    uint32_t even;  // of a word's columns 0 and 2
    uint32_t odd;   // of its columns 1 and 3
};

// Each pixel twice, plus those above and below it. `rows` starts with the row above.
inline Sums column_sums(volatile tt_l1_ptr uint32_t* rows, uint32_t word) {
    const uint32_t above = rows[word], own = rows[kWords + word], below = rows[2 * kWords + word];
    Sums sums;
    sums.even = (above & kTwoPixels) + 2 * (own & kTwoPixels) + (below & kTwoPixels);
    sums.odd = (above >> 8 & kTwoPixels) + 2 * (own >> 8 & kTwoPixels) + (below >> 8 & kTwoPixels);
    return sums;
}

inline uint32_t two_blurred(uint32_t left, uint32_t middle, uint32_t right) {
    return (left + 2 * middle + right + kTwoEights) / 16 & kTwoPixels;
}

// Blurs the middle one of the three rows at `source`.
inline void blur_row(uint32_t source, uint32_t target) {
    auto* rows = km::l1(source);
    Sums before = column_sums(rows, kWords - 1);
    Sums here = column_sums(rows, 0);
    for (uint32_t word = 0; word < kWords; ++word) {
        const Sums after = column_sums(rows, (word + 1) % kWords);
        const uint32_t left_of_even = before.odd >> 16 | here.odd << 16;
        const uint32_t right_of_odd = here.even >> 16 | after.even << 16;
        const uint32_t even = two_blurred(left_of_even, here.even, here.odd);
        const uint32_t odd = two_blurred(here.even, here.odd, right_of_odd);
        km::l1(target)[word] = even | odd << 8;
        before = here;
        here = after;
    }
}
