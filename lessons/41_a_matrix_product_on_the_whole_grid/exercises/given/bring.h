#pragma once
#include "api/dataflow/dataflow_api.h"
#include "handlers.h"

template <typename Mover, typename PageOf>
bool bring(Mover& mover, const km_command_t& command, uint32_t address, uint32_t cb, uint32_t tiles,
           PageOf page_of) {
    const auto tensor = TensorAccessor(TensorAccessorArgs<0>(), address);
    const auto start_reads = [&](uint32_t step, uint32_t room) {
        for (uint32_t i = 0; i < tiles; ++i) {
            noc_async_read_page(page_of(step, i), tensor, room + i * kTileBytes);
        }
    };
    if (km::handler(command) == kHandlerFetch) {
        for (uint32_t step = 0; step < command.a5; ++step) {
            cb_reserve_back(cb, tiles);
            start_reads(step, get_write_ptr(cb));
            noc_async_read_barrier();
            cb_push_back(cb, tiles);
        }
        return true;
    }
    km::Broadcast broadcast(mover, command, /* first word of its plan */ 0);
    if (!broadcast.ok()) return false;
    for (uint32_t step = 0; step < command.a5; ++step) {
        if (broadcast.sender()) {
            const uint32_t room = broadcast.reserve(step);
            if (room == 0) return false;
            start_reads(step, room);
            if (!broadcast.cast(step)) return false;
        } else if (!broadcast.arrive(step)) {
            return false;
        }
    }
    return broadcast.finish();
}
