#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto a = TensorAccessor(layout, command.a0);
        const auto b = TensorAccessor(layout, command.a1);
        for (uint32_t tile = 0; tile < command.a3; ++tile) {
            if (!reader.reserve(0, 1)) return;
            if (!reader.reserve(1, 1)) return;
            noc_async_read_page(tile, a, get_write_ptr(0));
            noc_async_read_page(tile, b, get_write_ptr(1));
            noc_async_read_barrier();
            cb_push_back(0, 1);
            cb_push_back(1, 1);
        }
    });
}
