// Writes a2 tiles to the tensor at a1. It counts to a3 for each, and forgets to pop if a4 is set.
#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto arguments = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto target = TensorAccessor(arguments, command.a1);
        const uint32_t first = (writer.me() - km::first(command)) * command.a2;
        for (uint32_t tile = 0; tile < command.a2; ++tile) {
            if (!writer.wait_front(OUTPUT, 1)) return false;
            for (volatile uint32_t count = 0; count < command.a3;) count = count + 1;
            noc_async_write_page(first + tile, target, get_read_ptr(OUTPUT));
            noc_async_write_barrier();
            if (!command.a4) cb_pop_front(OUTPUT, 1);
        }
        return true;
    });
}
