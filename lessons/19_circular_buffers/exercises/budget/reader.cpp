#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        if (km::handler(command) != kHandlerCopy) return;
        const auto source = TensorAccessor(layout, command.a0);
        const uint32_t tiles = command.a2;
        const uint32_t block = command.a3;

        for (uint32_t first = 0; first < tiles; first += block) {
            if (!reader.reserve(kRing, block)) return;
            const uint32_t back = get_write_ptr(kRing);
            for (uint32_t i = 0; i < block; ++i) {
                noc_async_read_page(first + i, source, back + i * get_tile_size(kRing));
            }
            noc_async_read_barrier();
            cb_push_back(kRing, block);
        }
    });
}
