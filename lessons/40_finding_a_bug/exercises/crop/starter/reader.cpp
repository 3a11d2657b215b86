#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto picture = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const uint32_t width = command.a2;
        const uint32_t top = command.a3, left = command.a4;
        const uint32_t rows = command.a5, columns = command.a6;
        const auto group = km::group_of(command, reader.me());
        const auto mine = km::partition(rows, group.rank, group.size);

        for (uint32_t row = mine.start; row < mine.start + mine.len; ++row) {
            for (uint32_t column = 0; column < columns; ++column) {
                const uint32_t page = top * width + row * columns + left + column;
                if (!reader.reserve(kRing, 1)) return;
                noc_async_read_page(page, picture, get_write_ptr(kRing));
                noc_async_read_barrier();
                cb_push_back(kRing, 1);
            }
        }
    });
}
