#pragma once
#include "api/dataflow/dataflow_api.h"
#include "buffers.h"

inline void read_tiles(uint32_t address, uint32_t first, uint32_t tiles, uint32_t cb) {
    const auto tensor = TensorAccessor(TensorAccessorArgs<0>(), address, kTileBytes);
    cb_reserve_back(cb, tiles);
    for (uint32_t i = 0; i < tiles; ++i) {
        noc_async_read_page(first + i, tensor, get_write_ptr(cb) + i * kTileBytes);
    }
    noc_async_read_barrier();
    cb_push_back(cb, tiles);
}

inline void write_tiles(uint32_t address, uint32_t first, uint32_t tiles) {
    const auto tensor = TensorAccessor(TensorAccessorArgs<0>(), address, kTileBytes);
    cb_wait_front(kOut, tiles);
    for (uint32_t i = 0; i < tiles; ++i) {
        noc_async_write_page(first + i, tensor, get_read_ptr(kOut) + i * kTileBytes);
    }
    noc_async_write_barrier();
    cb_pop_front(kOut, tiles);
}
