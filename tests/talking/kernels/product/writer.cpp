#include "product.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t left = writer.arg(kLeft);
        const auto page_of = [&](uint32_t row, uint32_t column) {
            return row * command.a4 + left + column;
        };
        if (!share(writer, command, command.a1, page_of)) return false;
        if (!writer.arg(kWorks)) return true;

        if (!writer.wait_front(kC, ROWS * COLUMNS)) return false;
        const auto product = TensorAccessor(TensorAccessorArgs<0>(), command.a2);
        for (uint32_t tile = 0; tile < ROWS * COLUMNS; ++tile) {
            noc_async_write_page(page_of(writer.arg(kTop) + tile / COLUMNS, tile % COLUMNS),
                                 product, get_read_ptr(kC) + tile * get_tile_size(kC));
        }
        noc_async_write_barrier();
        cb_pop_front(kC, ROWS * COLUMNS);
        return true;
    });
}
