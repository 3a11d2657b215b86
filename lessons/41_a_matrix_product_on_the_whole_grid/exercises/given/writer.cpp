#include "bring.h"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto c = TensorAccessor(TensorAccessorArgs<0>(), command.a2);
        const uint32_t columns = command.a7, tiles = command.a6 * columns;
        return for_my_blocks(command, writer.me(), [&](uint32_t top, uint32_t left) {
            // B and C have the same width, so this finds a page in either.
            const auto page_of = [&](uint32_t row, uint32_t i) {
                return row * command.a4 + left + i;
            };
            if (!bring(writer, command, command.a1, kB, columns, page_of)) return false;

            if (!writer.wait_front(kC, tiles)) return false;
            for (uint32_t i = 0; i < tiles; ++i) {
                noc_async_write_page(page_of(top + i / columns, i % columns), c,
                                     get_read_ptr(kC) + i * kTileBytes);
            }
            noc_async_write_barrier();
            cb_pop_front(kC, tiles);
            return true;
        });
    });
}
