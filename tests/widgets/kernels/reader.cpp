// Reads a2 tiles of the tensor at a0 for each core, and stumbles on core a5 - 1.
#include "api/dataflow/dataflow_api.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto arguments = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(arguments, command.a0);
        const uint32_t first = (reader.me() - km::first(command)) * command.a2;
        for (uint32_t tile = 0; tile < command.a2; ++tile) {
            if (!reader.reserve(0, 1)) return;
            noc_async_read_page(first + tile, source, get_write_ptr(0));
            noc_async_read_barrier();
            if (tile == 1 && reader.me() + 1 == command.a5) *km::l1(0x7fff0000) = 1;
            cb_push_back(0, 1);
        }
    });
}
