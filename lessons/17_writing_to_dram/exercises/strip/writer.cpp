#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        if (km::handler(command) != kHandlerMove) return true;
        const auto target = TensorAccessor(layout, command.a2);
        const uint32_t page = command.a3;

        if (!writer.wait_front(kTiles, 1)) return false;
        noc_async_write_page(page, target, get_read_ptr(kTiles));
        noc_async_write_barrier();
        cb_pop_front(kTiles, 1);
        return true;
    });
}
