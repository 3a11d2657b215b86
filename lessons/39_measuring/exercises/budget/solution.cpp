#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint32_t tiles = command.a2;
        for (uint32_t done = 0; done < tiles; done += 8) {
            if (!reader.reserve(kTiles, 8)) return;
            const uint32_t room = get_write_ptr(kTiles);
            for (uint32_t i = 0; i < 8 && done + i < tiles; ++i) {
                noc_async_read_page(done + i, source, room + i * kTileBytes);
            }
            noc_async_read_barrier();
            cb_push_back(kTiles, 8);
        }
    });
}
