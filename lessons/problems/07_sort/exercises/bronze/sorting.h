#pragma once
#include "komorebi/device/km_worker.hpp"

// Shell's sort: an insertion sort among keys that lie `gap` apart, with ever smaller gaps.
// It leaves the result in L1 at `target`.
inline void sort_bucket(uint32_t* keys, uint32_t count, uint32_t target) {
    for (uint32_t gap = 121; gap > 0; gap /= 3) {
        for (uint32_t i = gap; i < count; ++i) {
            const uint32_t key = keys[i];
            uint32_t place = i;
            while (place >= gap && keys[place - gap] > key) {
                keys[place] = keys[place - gap];
                place -= gap;
            }
            keys[place] = key;
        }
    }
    for (uint32_t i = 0; i < count; ++i) km::l1(target)[i] = keys[i];
}
