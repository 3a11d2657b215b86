#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const auto canvas = TensorAccessor(layout, command.a0);
        const uint32_t down = command.a1;
        const uint32_t across = command.a2;
        const uint32_t rank = km::group_of(command, writer.me()).rank;

        const uint32_t page = (down - 1 - rank / across) * across + rank % across;

        if (!writer.wait_front(kTiles, 1)) return false;
        noc_async_write_page(page, canvas, get_read_ptr(kTiles));
        noc_async_write_barrier();
        cb_pop_front(kTiles, 1);
        return true;
    });
}
