#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        if (km::handler(command) != kHandlerCopy) return true;
        const auto target = TensorAccessor(layout, command.a1);
        const uint32_t tiles = command.a2;
        const uint32_t block = command.a3;

        for (uint32_t first = 0; first < tiles; first += block) {
            if (!writer.wait_front(kRing, block)) return false;
            const uint32_t front = get_read_ptr(kRing);
            for (uint32_t i = 0; i < block; ++i) {
                noc_async_write_page(first + i, target, front + i * get_tile_size(kRing));
            }
            noc_async_write_barrier();
            cb_pop_front(kRing, block);
        }
        return true;
    });
}
