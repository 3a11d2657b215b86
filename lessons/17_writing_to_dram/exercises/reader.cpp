#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(layout, command.a4);
        const uint32_t first = command.a5;
        const uint32_t page = first + km::group_of(command, reader.me()).rank;

        if (!reader.reserve(kTiles, 1)) return;
        noc_async_read_page(page, source, get_write_ptr(kTiles));
        noc_async_read_barrier();
        cb_push_back(kTiles, 1);
    });
}
