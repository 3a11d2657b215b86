#pragma once
#include "api/dataflow/dataflow_api.h"

constexpr uint32_t kCores = 120, kRowKeys = 256, kKeyBytes = 4;
constexpr uint32_t kMostInBucket = 400;

// The range of a uint32_t is cut into 120 equal buckets, one for each core.
inline uint32_t owner_of(uint32_t key) { return static_cast<uint64_t>(key) * kCores >> 32; }

// Where to put sorted keys, so that they line up on 16 bytes as their places in `out` do.
inline uint32_t lined_up(uint32_t staging, uint32_t first) {
    return staging + first * kKeyBytes % 16;
}

// Writes `count` keys to the places from `first` on, with one transfer for each row of `out`.
inline void write_keys(uint32_t source, uint32_t count, uint32_t out_address, uint32_t first) {
    const auto out = TensorAccessor(TensorAccessorArgs<0>(), out_address);
    while (count > 0) {
        const uint32_t row = first / kRowKeys, column = first % kRowKeys;
        const uint32_t piece = count < kRowKeys - column ? count : kRowKeys - column;
        noc_async_write(source, out.get_noc_addr(row, column * kKeyBytes), piece * kKeyBytes);
        source += piece * kKeyBytes;
        first += piece;
        count -= piece;
    }
    noc_async_write_barrier();
}
