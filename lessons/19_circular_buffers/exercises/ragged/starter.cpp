#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(layout, command.a0);
        const uint32_t tiles = command.a2;

        // TODO: bring pages 0 to tiles - 1 into kRing, in blocks of kBlock.
    });
}
