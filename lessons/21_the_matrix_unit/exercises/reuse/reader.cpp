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

        for (uint32_t row = 0; row < rows; ++row) {
            if (!reader.reserve(kLeft, inner)) return;
            const uint32_t back = get_write_ptr(kLeft);
            for (uint32_t k = 0; k < inner; ++k) {
                noc_async_read_page(row * inner + k, a, back + k * get_tile_size(kLeft));
            }
            noc_async_read_barrier();
            cb_push_back(kLeft, inner);

            for (uint32_t column = 0; column < columns; ++column) {
                for (uint32_t k = 0; k < inner; ++k) {
                    if (!reader.reserve(kRight, 1)) return;
                    noc_async_read_page(k * columns + column, b, get_write_ptr(kRight));
                    noc_async_read_barrier();
                    cb_push_back(kRight, 1);
                }
            }
        }
    });
}
