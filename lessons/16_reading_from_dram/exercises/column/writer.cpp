#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t chosen = command.a3;  // which of the four tiles to add up

        if (!writer.wait_front(kTiles, 4)) return false;
        const uint32_t address = get_read_ptr(kTiles) + chosen * kTileBytes;
        auto* tile = reinterpret_cast<volatile tt_l1_ptr uint32_t*>(address);
        uint32_t total = 0;
        for (uint32_t i = 0; i < 32 * 32; ++i) total += tile[i];
        cb_pop_front(kTiles, 4);
        writer.result(total);
        return true;
    });
}
