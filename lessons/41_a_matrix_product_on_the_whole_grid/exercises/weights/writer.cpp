#include "api/dataflow/dataflow_api.h"
#include "handlers.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto c = TensorAccessor(TensorAccessorArgs<0>(), command.a2);
        const uint32_t rows = command.a3;

        for (uint32_t row = 0; row < rows; ++row) {
            if (!writer.wait_front(kC, kColumns)) return false;
            const uint32_t from = get_read_ptr(kC);
            for (uint32_t column = 0; column < kColumns; ++column) {
                noc_async_write_page(row * kColumns + column, c, from + column * kTileBytes);
            }
            noc_async_write_barrier();
            cb_pop_front(kC, kColumns);
        }
        return true;
    });
}
