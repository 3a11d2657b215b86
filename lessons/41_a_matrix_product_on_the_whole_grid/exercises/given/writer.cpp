#include "api/dataflow/dataflow_api.h"
#include "handlers.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto c = TensorAccessor(TensorAccessorArgs<0>(), command.a2);
        const uint32_t width = command.a4;
        const uint32_t rows = command.a6, columns = command.a7;
        return for_my_blocks(command, writer.me(), [&](uint32_t top, uint32_t left) {
            if (!writer.wait_front(kC, rows * columns)) return false;
            uint32_t from = get_read_ptr(kC);
            for (uint32_t row = top; row < top + rows; ++row) {
                for (uint32_t column = left; column < left + columns; ++column) {
                    noc_async_write_page(row * width + column, c, from);
                    from += kTileBytes;
                }
            }
            noc_async_write_barrier();
            cb_pop_front(kC, rows * columns);
            return true;
        });
    });
}
