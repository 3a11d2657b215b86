#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto now = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const auto before = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t tiles = command.a3;
        const auto group = km::group_of(command, reader.me());
        const auto mine = km::partition(tiles, group.rank, group.size);
        for (uint32_t i = 0; i < mine.len; ++i) {
            if (!reader.reserve(kNow, 1) || !reader.reserve(kBefore, 1)) return;
            noc_async_read_page(mine.start + i, now, get_write_ptr(kNow));
            noc_async_read_page(mine.start + i, before, get_write_ptr(kBefore));
            noc_async_read_barrier();
            cb_push_back(kNow, 1);
            cb_push_back(kBefore, 1);
        }
    });
}
