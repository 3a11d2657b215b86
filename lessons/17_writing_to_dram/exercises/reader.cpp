#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

// Fetches page a5 + rank of the tensor at a4.
void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const uint32_t page = command.a5 + km::group_of(command, reader.me()).rank;
        if (!reader.reserve(kTiles, 1)) return;
        noc_async_read_page(page, TensorAccessor(layout, command.a4), get_write_ptr(kTiles));
        noc_async_read_barrier();
        cb_push_back(kTiles, 1);
    });
}
