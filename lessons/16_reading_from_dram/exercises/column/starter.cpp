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

        // TODO: put that column's four tiles in kTiles, the top one first.
    });
}
