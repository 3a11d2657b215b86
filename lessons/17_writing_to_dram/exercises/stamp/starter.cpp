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

        // TODO: take one tile from kTiles, and stamp it on those pages.
        return true;
    });
}
