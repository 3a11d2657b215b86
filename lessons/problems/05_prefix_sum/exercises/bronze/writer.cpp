#include "api/dataflow/dataflow_api.h"
#include "buffers.h"
#include "carry.h"
#include "komorebi/device/km_worker.hpp"

// Where a tile keeps the value at this row and column.
uint32_t place_in_tile(uint32_t row, uint32_t column) {
    const uint32_t face = row / 16 * 2 + column / 16;
    return face * 256 + row % 16 * 16 + column % 16;
}

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto out = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t mailbox = command.a2;
        const uint32_t page = get_write_ptr(kOut);  // only this CPU uses it, so it is plain memory

        if (!writer.wait_front(kIn, 1)) return false;
        auto* values = reinterpret_cast<volatile tt_l1_ptr uint8_t*>(get_read_ptr(kIn));
        uint32_t total = 0;
        for (uint32_t i = 0; i < 32 * 32; ++i) total += values[i];

        uint32_t so_far = carry_into(writer.me(), total, mailbox);

        for (uint32_t row = 0; row < 32; ++row) {
            for (uint32_t column = 0; column < 32; ++column) {
                const uint32_t place = place_in_tile(row, column);
                so_far += values[place];
                km::l1(page)[place] = so_far;
            }
        }
        cb_pop_front(kIn, 1);
        noc_async_write_page(writer.me(), out, page);
        noc_async_write_barrier();
        return true;
    });
}
