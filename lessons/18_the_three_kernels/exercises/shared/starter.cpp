#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(layout, command.a0);
        const uint32_t down = command.a2;
        const uint32_t across = command.a3;
        const auto group = km::group_of(command, reader.me());

        // TODO: put in kIn the source tiles for this core's pages of the target.
    });
}
