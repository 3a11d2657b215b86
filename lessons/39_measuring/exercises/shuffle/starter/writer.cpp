#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto target = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t tiles = command.a2;

        for (uint32_t first = 0; first < tiles; first += kBlock) {
            if (!writer.wait_front(kRing, kBlock)) return false;
            uint32_t from = get_read_ptr(kRing);
            for (uint32_t page = first; page < first + kBlock; ++page) {
                noc_async_write_page(page, target, from);
                from += get_tile_size(kRing);
                noc_async_write_barrier();
            }
            cb_pop_front(kRing, kBlock);
        }
        return true;
    });
}
