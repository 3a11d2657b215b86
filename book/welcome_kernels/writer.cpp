#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto sum = TensorAccessor(layout, command.a2);
        for (uint32_t tile = 0; tile < command.a3; ++tile) {
            if (!writer.wait_front(16, 1)) return false;
            noc_async_write_page(tile, sum, get_read_ptr(16));
            noc_async_write_barrier();
            cb_pop_front(16, 1);
        }
        return true;
    });
}
