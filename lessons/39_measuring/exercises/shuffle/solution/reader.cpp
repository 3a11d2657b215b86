#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint32_t tiles = command.a2;
        const uint32_t stride = command.a3;

        for (uint32_t first = 0; first < tiles; first += kBlock) {
            if (!reader.reserve(kRing, kBlock)) return;
            uint32_t to = get_write_ptr(kRing);
            for (uint32_t page = first; page < first + kBlock; ++page) {
                const uint32_t from = page * stride % tiles;
                noc_async_read_page(from, source, to);
                to += get_tile_size(kRing);
            }
            noc_async_read_barrier();
            cb_push_back(kRing, kBlock);
        }
    });
}
