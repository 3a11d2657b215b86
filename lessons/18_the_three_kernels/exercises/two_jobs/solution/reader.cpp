#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const bool copying = km::handler(command) == kHandlerCopy;
        const auto source = TensorAccessor(layout, command.a0);
        const uint32_t down = command.a2;
        const uint32_t across = command.a3;

        const uint32_t buffer = copying ? kDirect : kIn;
        for (uint32_t page = 0; page < down * across; ++page) {
            const uint32_t row = page % down;
            const uint32_t column = page / down;
            const uint32_t from = copying ? page : row * across + column;
            if (!reader.reserve(buffer, 1)) return;
            noc_async_read_page(from, source, get_write_ptr(buffer));
            noc_async_read_barrier();
            cb_push_back(buffer, 1);
        }
    });
}
