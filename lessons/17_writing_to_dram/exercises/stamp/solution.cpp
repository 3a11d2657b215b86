#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto canvas = TensorAccessor(layout, command.a0);
        const uint32_t first = command.a1;
        const uint32_t step = command.a2;
        const uint32_t copies = command.a3;

        if (!writer.wait_front(kTiles, 1)) return false;
        for (uint32_t i = 0; i < copies; ++i) {
            noc_async_write_page(first + i * step, canvas, get_read_ptr(kTiles));
        }
        noc_async_write_barrier();
        cb_pop_front(kTiles, 1);
        return true;
    });
}
