#include "api/dataflow/dataflow_api.h"
#include "handlers.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto a = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const auto b = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t width = command.a4, inner = command.a5;
        const uint32_t rows = command.a6, columns = command.a7;
        for_my_blocks(command, reader.me(), [&](uint32_t top, uint32_t left) {
            for (uint32_t term = 0; term < inner; ++term) {
                if (!reader.reserve(kA, rows) || !reader.reserve(kB, columns)) return false;
                const uint32_t to_a = get_write_ptr(kA), to_b = get_write_ptr(kB);
                for (uint32_t i = 0; i < rows; ++i) {
                    noc_async_read_page((top + i) * inner + term, a, to_a + i * kTileBytes);
                }
                for (uint32_t i = 0; i < columns; ++i) {
                    noc_async_read_page(term * width + left + i, b, to_b + i * kTileBytes);
                }
                noc_async_read_barrier();
                cb_push_back(kA, rows);
                cb_push_back(kB, columns);
            }
            return true;
        });
    });
}
