#pragma once
#include "api/dataflow/dataflow_api.h"
#include "handlers.h"

// Starts the reads of one stretch of a block's rows of A, term by term.
inline void read_a(uint32_t address, uint32_t top, uint32_t stretch, uint32_t to) {
    const auto a = TensorAccessor(TensorAccessorArgs<0>(), address, get_tile_size(kA));
    for (uint32_t term = stretch * kStretch; term < (stretch + 1) * kStretch; ++term) {
        for (uint32_t row = top; row < top + kSide; ++row) {
            noc_async_read_page(row * kInner + term, a, to);
            to += get_tile_size(kA);
        }
    }
}

// The same for a block's columns of B.
inline void read_b(uint32_t address, uint32_t left, uint32_t stretch, uint32_t to) {
    const auto b = TensorAccessor(TensorAccessorArgs<0>(), address, get_tile_size(kB));
    for (uint32_t term = stretch * kStretch; term < (stretch + 1) * kStretch; ++term) {
        for (uint32_t column = left; column < left + kSide; ++column) {
            noc_async_read_page(term * kWidth + column, b, to);
            to += get_tile_size(kB);
        }
    }
}

// Writes the block at the front of kC, and pops it.
inline void write_c(uint32_t address, uint32_t top, uint32_t left) {
    const auto c = TensorAccessor(TensorAccessorArgs<0>(), address, get_tile_size(kC));
    uint32_t from = get_read_ptr(kC);
    for (uint32_t row = top; row < top + kSide; ++row) {
        for (uint32_t column = left; column < left + kSide; ++column) {
            noc_async_write_page(row * kWidth + column, c, from);
            from += get_tile_size(kC);
        }
    }
    noc_async_write_barrier();
    cb_pop_front(kC, kSide * kSide);
}
