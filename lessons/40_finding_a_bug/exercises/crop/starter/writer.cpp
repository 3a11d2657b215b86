#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto target = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t rows = command.a5, columns = command.a6;
        const auto group = km::group_of(command, writer.me());
        const auto mine = km::partition(rows, group.rank, group.size);

        const uint32_t first = mine.start * columns;
        const uint32_t tiles = mine.len * columns;
        for (uint32_t page = first; page < tiles; ++page) {
            if (!writer.wait_front(kRing, 1)) return false;
            noc_async_write_page(page, target, get_read_ptr(kRing));
            noc_async_write_barrier();
            cb_pop_front(kRing, 1);
        }
        return true;
    });
}
