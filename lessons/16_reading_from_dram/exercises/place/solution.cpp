#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto picture = TensorAccessor(layout, command.a0);
        const uint32_t tile_row = command.a1;
        const uint32_t tile_column = command.a2;
        const uint32_t width = command.a3;  // in pixels

        const uint32_t tiles_across = (width + 31) / 32;
        const uint32_t page = tile_row * tiles_across + tile_column;

        if (!reader.reserve(kTiles, 1)) return;
        noc_async_read_page(page, picture, get_write_ptr(kTiles));
        noc_async_read_barrier();
        cb_push_back(kTiles, 1);
    });
}
