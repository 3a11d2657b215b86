#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(layout, command.a0);
        const uint32_t tiles = command.a2;

        for (uint32_t page = 0; page < tiles; ++page) {
            if (!reader.reserve(kIn, 1)) return;
            noc_async_read_page(page, source, get_write_ptr(kIn));
            noc_async_read_barrier();
            cb_push_back(kIn, 1);
        }
    });
}
