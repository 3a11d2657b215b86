#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto x = TensorAccessor(layout, command.a0);
        const auto bias = TensorAccessor(layout, command.a1);
        const uint32_t tiles = command.a3;
        const uint32_t width = command.a4;

        const auto group = km::group_of(command, reader.me());
        const auto share = km::partition(tiles, group.rank, group.size);
        for (uint32_t done = 0; done < share.len; done += kBlock) {
            if (!reader.reserve(kIn, kBlock) || !reader.reserve(kBias, kBlock)) return;
            for (uint32_t i = 0; i < kBlock; ++i) {
                const uint32_t page = share.start + done + i;
                noc_async_read_page(page, x, get_write_ptr(kIn) + i * kTileBytes);
                noc_async_read_page(page % width, bias, get_write_ptr(kBias) + i * kTileBytes);
            }
            noc_async_read_barrier();
            cb_push_back(kIn, kBlock);
            cb_push_back(kBias, kBlock);
        }
    });
}
