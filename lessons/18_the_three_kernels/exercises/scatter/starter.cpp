#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto target = TensorAccessor(layout, command.a1);
        const uint32_t down = command.a2;    // of the source
        const uint32_t across = command.a3;  // of the source

        for (uint32_t i = 0; i < down * across; ++i) {
            const uint32_t page = i;  // TODO: where does the source's page i go?
            if (!writer.wait_front(kOut, 1)) return false;
            noc_async_write_page(page, target, get_read_ptr(kOut));
            noc_async_write_barrier();
            cb_pop_front(kOut, 1);
        }
        return true;
    });
}
