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

        for (uint32_t page = share.start; page < share.start + share.len; ++page) {
            if (!writer.wait_front(kOut, 1)) return false;
            noc_async_write_page(page, out, get_read_ptr(kOut));
            noc_async_write_barrier();
            cb_pop_front(kOut, 1);
        }
        return true;
    });
}
