#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const uint32_t began = km::wall();
        const auto target = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        const uint32_t tiles = command.a2;
        const uint32_t block = command.a3;
        const auto group = km::group_of(command, writer.me());
        const auto mine = km::partition(tiles, group.rank, group.size);
        for (uint32_t done = 0; done < mine.len; done += block) {
            if (!writer.wait_front(kTiles, block)) return false;
            const uint32_t front = get_read_ptr(kTiles);
            for (uint32_t i = 0; i < block && done + i < mine.len; ++i) {
                noc_async_write_page(mine.start + done + i, target, front + i * kTileBytes);
            }
            noc_async_write_barrier();
            cb_pop_front(kTiles, block);
        }
        writer.result(km::wall() - began);
        return true;
    });
}
