#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(layout, command.a0);
        const auto ones = TensorAccessor(layout, command.a1);
        const uint32_t tiles = command.a3;

        if (!reader.reserve(kOnes, 1)) return;
        noc_async_read_page(0, ones, get_write_ptr(kOnes));
        noc_async_read_barrier();
        cb_push_back(kOnes, 1);

        for (uint32_t first = 0; first < tiles; first += kBlock) {
            if (!reader.reserve(kIn, kBlock)) return;
            const uint32_t room = get_write_ptr(kIn);
            for (uint32_t i = 0; i < kBlock; ++i) {
                noc_async_read_page(first + i, source, room + i * kTileBytes);
            }
            noc_async_read_barrier();
            cb_push_back(kIn, kBlock);
        }
    });
}
