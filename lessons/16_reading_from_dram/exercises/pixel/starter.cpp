#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t row = command.a2;     // 0 to 31
        const uint32_t column = command.a3;  // 0 to 31

        // TODO: take the tile from kTiles, and send the pixel at (row, column) as the result.
        return true;
    });
}
