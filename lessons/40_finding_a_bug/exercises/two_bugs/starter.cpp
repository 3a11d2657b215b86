#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto motion = TensorAccessor(TensorAccessorArgs<0>(), command.a2);
        const uint32_t tiles = command.a3;
        const auto group = km::group_of(command, writer.me());
        const auto mine = km::partition(tiles, group.rank, group.size);
        for (uint32_t i = 0; i < mine.len; ++i) {
            if (!writer.wait_front(kOut, 1)) return false;
            noc_async_write_page(group.rank * mine.len + i, motion, get_read_ptr(kOut));
            noc_async_read_barrier();
            cb_pop_front(kOut, 1);
        }
        return true;
    });
}
