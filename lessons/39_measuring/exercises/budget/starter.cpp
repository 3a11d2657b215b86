#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint32_t tiles = command.a2;
        // TODO: the same tiles, sooner.
        for (uint32_t page = 0; page < (tiles + 7) / 8 * 8; ++page) {
            if (!reader.reserve(kTiles, 1)) return;
            if (page < tiles) noc_async_read_page(page, source, get_write_ptr(kTiles));
            noc_async_read_barrier();
            cb_push_back(kTiles, 1);
        }
    });
}
