#pragma once
#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"

// Copies the four words that each member has at the address `from` into this core's L1.
// Rank r's become words 4 * r to 4 * r + 3 at the address `to`.
void gather(km::Group group, uint32_t from, uint32_t to) {
    const auto rows = TensorAccessor(TensorAccessorArgs<0>(), from);
    for (uint32_t rank = 0; rank < group.size; ++rank) {
        noc_async_read_page(group.base + rank, rows, to + 16 * rank);
    }
    noc_async_read_barrier();
}
