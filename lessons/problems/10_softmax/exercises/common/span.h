// A span is some consecutive pages of a tensor, on their way to or from one buffer. A mover's
// runtime arguments list its spans, five words to each, and end with a 0.
#pragma once
#include "api/dataflow/dataflow_api.h"

constexpr uint32_t kSpanWords = 5;
constexpr uint32_t kTileBytes = 2048;
constexpr uint32_t kInL1 = 0;  // in place of an address: the buffer lies on the tensor

inline void read_tiles(uint32_t address, uint32_t first, uint32_t tiles, uint32_t room) {
    const auto tensor = TensorAccessor(TensorAccessorArgs<0>(), address);
    for (uint32_t i = 0; i < tiles; ++i) {
        noc_async_read_page(first + i, tensor, room + i * kTileBytes);
    }
    noc_async_read_barrier();
}

// Reads the span whose arguments start at `word`.
inline void read_span(uint32_t word) {
    const uint32_t tiles = get_arg_val<uint32_t>(word);
    const uint32_t block = get_arg_val<uint32_t>(word + 1);
    const uint32_t address = get_arg_val<uint32_t>(word + 2);
    const uint32_t first = get_arg_val<uint32_t>(word + 3);
    const uint32_t cb = get_arg_val<uint32_t>(word + 4);

    for (uint32_t done = 0; done < tiles; done += block) {
        cb_reserve_back(cb, block);
        if (address != kInL1) read_tiles(address, first + done, block, get_write_ptr(cb));
        cb_push_back(cb, block);
    }
}
