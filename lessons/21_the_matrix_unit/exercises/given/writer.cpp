#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto c = TensorAccessor(layout, command.a2);
        const uint32_t rows = command.a3;
        const uint32_t columns = command.a5;

        for (uint32_t page = 0; page < rows * columns; ++page) {
            if (!writer.wait_front(kOut, 1)) return false;
            noc_async_write_page(page, c, get_read_ptr(kOut));
            noc_async_write_barrier();
            cb_pop_front(kOut, 1);
        }
        return true;
    });
}
