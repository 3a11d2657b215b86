#include "api/dataflow/dataflow_api.h"
#include "handlers.h"

void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto a = TensorAccessor(TensorAccessorArgs<0>(), command.a0);
        const auto b = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t rows = command.a3, inner = command.a4;

        if (!reader.reserve(kB, inner * kColumns)) return;
        const uint32_t to_b = get_write_ptr(kB);
        for (uint32_t page = 0; page < inner * kColumns; ++page) {
            noc_async_read_page(page, b, to_b + page * kTileBytes);
        }
        noc_async_read_barrier();
        cb_push_back(kB, inner * kColumns);

        for (uint32_t row = 0; row < rows; ++row) {
            if (!reader.reserve(kA, inner)) return;
            const uint32_t to_a = get_write_ptr(kA);
            for (uint32_t term = 0; term < inner; ++term) {
                noc_async_read_page(row * inner + term, a, to_a + term * kTileBytes);
            }
            noc_async_read_barrier();
            cb_push_back(kA, inner);
        }
    });
}
