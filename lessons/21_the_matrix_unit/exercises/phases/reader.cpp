#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto a = TensorAccessor(layout, command.a0);
        const auto b = TensorAccessor(layout, command.a1);
        const uint32_t rows = command.a3;
        const uint32_t inner = command.a4;
        const uint32_t columns = command.a5;

        for (uint32_t page = 0; page < rows * columns; ++page) {
            const uint32_t row = page / columns;
            const uint32_t column = page % columns;
            for (uint32_t k = 0; k < inner; ++k) {
                if (!reader.reserve(kLeft, 1) || !reader.reserve(kRight, 1)) return;
                noc_async_read_page(row * inner + k, a, get_write_ptr(kLeft));
                noc_async_read_page(k * columns + column, b, get_write_ptr(kRight));
                noc_async_read_barrier();
                cb_push_back(kLeft, 1);
                cb_push_back(kRight, 1);
            }
        }
    });
}
