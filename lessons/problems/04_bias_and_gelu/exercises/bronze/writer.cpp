#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto out = TensorAccessor(layout, command.a2);
        const uint32_t tiles = command.a3;

        const auto group = km::group_of(command, writer.me());
        const auto share = km::partition(tiles, group.rank, group.size);
        for (uint32_t done = 0; done < share.len; done += kBlock) {
            if (!writer.wait_front(kOut, kBlock)) return false;
            for (uint32_t i = 0; i < kBlock; ++i) {
                const uint32_t page = share.start + done + i;
                noc_async_write_page(page, out, get_read_ptr(kOut) + i * kTileBytes);
            }
            noc_async_write_barrier();
            cb_pop_front(kOut, kBlock);
        }
        return true;
    });
}
