#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto x = TensorAccessor(layout, command.a0);
        const auto y = TensorAccessor(layout, command.a1);
        const uint32_t tiles = command.a3;
        const auto group = km::group_of(command, reader.me());
        const auto share = km::partition(tiles, group.rank, group.size);

        // With 120 cores reading at once, DRAM is kept busy without blocks.
        for (uint32_t page = share.start; page < share.start + share.len; ++page) {
            if (!reader.reserve(kX, 1) || !reader.reserve(kY, 1)) return;
            noc_async_read_page(page, x, get_write_ptr(kX));
            noc_async_read_page(page, y, get_write_ptr(kY));
            noc_async_read_barrier();
            cb_push_back(kX, 1);
            cb_push_back(kY, 1);
        }
    });
}
