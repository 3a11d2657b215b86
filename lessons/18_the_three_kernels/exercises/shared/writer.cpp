#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto target = TensorAccessor(layout, command.a1);
        const uint32_t down = command.a2;
        const uint32_t across = command.a3;
        const auto group = km::group_of(command, writer.me());
        const auto [first, tiles] = km::partition(down * across, group.rank, group.size);

        for (uint32_t page = first; page < first + tiles; ++page) {
            if (!writer.wait_front(kOut, 1)) return false;
            noc_async_write_page(page, target, get_read_ptr(kOut));
            noc_async_write_barrier();
            cb_pop_front(kOut, 1);
        }
        return true;
    });
}
