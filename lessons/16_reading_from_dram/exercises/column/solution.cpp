#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto picture = TensorAccessor(layout, command.a0);
        const uint32_t tile_column = command.a1;
        const uint32_t tiles_across = command.a2;

        if (!reader.reserve(kTiles, 4)) return;
        const uint32_t room = get_write_ptr(kTiles);
        for (uint32_t i = 0; i < 4; ++i) {
            const uint32_t page = i * tiles_across + tile_column;
            noc_async_read_page(page, picture, room + i * kTileBytes);
        }
        noc_async_read_barrier();
        cb_push_back(kTiles, 4);
    });
}
