// C = A x B. A core makes ROWS x COLUMNS tiles of C. For each step of the inner dimension, the
// readers pass a strip of A along each row of cores, and the writers one of B along each column.
// a0, a1, a2: A, B and C. a3: the inner dimension in tiles. a4: the width of B and C in tiles.
#pragma once

#include "komorebi/device/km_broadcast.hpp"

constexpr uint32_t kA = 0, kB = 1, kC = 16;
// Every kernel's first arguments. The movers' broadcast words follow.
enum Argument : uint32_t { kWorks, kTop, kLeft, kBroadcastWords };

#if !defined(COMPILE_FOR_TRISC)
// `page_of(block, index)` says where a page of a block is in the tensor.
template <typename Role, typename PageOf>
bool share(Role& mover, const km_command_t& command, uint32_t address, PageOf page_of) {
    km::Broadcast broadcast(mover, command, kBroadcastWords);
    if (!broadcast.ok()) return false;
    const auto tensor = TensorAccessor(TensorAccessorArgs<0>(), address);
    for (uint32_t block = 0; broadcast.included() && block < command.a3; ++block) {
        if (!broadcast.sender()) {
            if (!broadcast.arrive(block)) return false;
            continue;
        }
        const uint32_t slot = broadcast.reserve(block);
        if (slot == 0) return false;
        for (uint32_t index = 0; index < broadcast.pages(); ++index) {
            noc_async_read_page(page_of(block, index), tensor, slot + index * get_tile_size(kA));
        }
        if (!broadcast.cast(block)) return false;
    }
    return broadcast.finish();
}
#endif
