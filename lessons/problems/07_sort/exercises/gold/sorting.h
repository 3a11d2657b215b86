#pragma once
#include "buckets.h"
#include "komorebi/device/km_worker.hpp"

constexpr uint32_t kBins = 256;

// Which 256th of its bucket a key lies in. The product's upper word was the bucket's number, and
// its lower word is the fraction that remains.
inline uint32_t bin_of(uint32_t key) { return key * kCores >> 24; }

// Counting puts each key among the few that share its bin, so it is compared only with those.
// It leaves the result in L1 at `target`.
inline void sort_bucket(uint32_t* keys, uint32_t count, uint32_t target) {
    // In the CPU's own memory, where a load takes 2 cycles and not 8.
    uint16_t next[kBins] = {};
    uint32_t binned[kMostInBucket];

    for (uint32_t i = 0; i < count; ++i) ++next[bin_of(keys[i])];
    uint32_t start = 0;
    for (uint32_t bin = 0; bin < kBins; ++bin) {
        const uint32_t size = next[bin];
        next[bin] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; ++i) binned[next[bin_of(keys[i])]++] = keys[i];

    auto* sorted = km::l1(target);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t key = binned[i];
        uint32_t place = i;
        while (place > 0 && binned[place - 1] > key) {
            binned[place] = binned[place - 1];
            sorted[place] = binned[place];
            --place;
        }
        binned[place] = key;
        sorted[place] = key;
    }
}
