#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const bool copying = km::handler(command) == kHandlerCopy;
        const auto target = TensorAccessor(layout, command.a1);
        const uint32_t down = command.a2;
        const uint32_t across = command.a3;

        const uint32_t buffer = copying ? kDirect : kOut;
        for (uint32_t page = 0; page < down * across; ++page) {
            if (!writer.wait_front(buffer, 1)) return false;
            noc_async_write_page(page, target, get_read_ptr(buffer));
            noc_async_write_barrier();
            cb_pop_front(buffer, 1);
        }
        return true;
    });
}
