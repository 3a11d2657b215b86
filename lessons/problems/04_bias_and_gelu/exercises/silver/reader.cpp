#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto x = TensorAccessor(layout, command.a0);
        const auto bias = TensorAccessor(layout, command.a1);
        const uint32_t height = command.a3;
        const uint32_t width = command.a4;

        const uint32_t column = km::group_of(command, reader.me()).rank;
        if (!reader.reserve(kBias, 1)) return;
        noc_async_read_page(column, bias, get_write_ptr(kBias));
        noc_async_read_barrier();
        cb_push_back(kBias, 1);

        for (uint32_t row = 0; row < height; row += kBlock) {
            if (!reader.reserve(kIn, kBlock)) return;
            for (uint32_t i = 0; i < kBlock; ++i) {
                const uint32_t page = (row + i) * width + column;
                noc_async_read_page(page, x, get_write_ptr(kIn) + i * kTileBytes);
            }
            noc_async_read_barrier();
            cb_push_back(kIn, kBlock);
        }
    });
}
