#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto out = TensorAccessor(layout, command.a2);
        const uint32_t height = command.a3;
        const uint32_t width = command.a4;
        const uint32_t tile_bytes = command.a5;

        const uint32_t column = km::group_of(command, writer.me()).rank;
        for (uint32_t row = 0; row < height; row += kBlock) {
            if (!writer.wait_front(kOut, kBlock)) return false;
            for (uint32_t i = 0; i < kBlock; ++i) {
                const uint32_t page = (row + i) * width + column;
                noc_async_write_page(page, out, get_read_ptr(kOut) + i * tile_bytes);
            }
            noc_async_write_barrier();
            cb_pop_front(kOut, kBlock);
        }
        return true;
    });
}
