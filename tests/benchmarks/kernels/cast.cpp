// The first core of each line casts a0 blocks. With ADDS they are the tiles of a1, and each core
// adds them up and writes its sum to a2.
#include "komorebi/device/km_broadcast.hpp"

#if defined(COMPILE_FOR_TRISC)
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary_sfpu.h"
#include "api/compute/eltwise_unary/fill.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "api/compute/tile_move_copy.h"

void kernel_main() {
    if (ADDS) compute_kernel_hw_startup(0, 16);
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        if (compute.arg(2) == km::kBroadcastNone) return;
        if (ADDS) {
            tile_regs_acquire();
            fill_tile_init();
            fill_tile(0, 0.0f);
        }
        for (uint32_t block = 0; block < command.a0; ++block) {
            if (!km::broadcast_receive(compute, 0, 1)) return;
            if (ADDS) {
                copy_init(0);
                copy_tile(0, 0, 1);
                add_binary_tile_init();
                add_binary_tile(0, 1, 0);
            }
            km::broadcast_done(0, 1);
        }
        if (!km::broadcast_end(compute, 0, 1, compute.arg(9), command.a0) || !ADDS) return;
        tile_regs_commit();
        cb_reserve_back(16, 1);
        tile_regs_wait();
        pack_tile(0, 16);
        tile_regs_release();
        cb_push_back(16, 1);
    });
}
#elif NOC_INDEX == 0
void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        km::Broadcast broadcast(reader, command, 0);
        const auto tiles = TensorAccessor(TensorAccessorArgs<0>(), command.a1);
        for (uint32_t block = 0; broadcast.included() && block < command.a0; ++block) {
            if (broadcast.sender()) {
                const uint32_t slot = broadcast.reserve(block);
                if (ADDS) noc_async_read_page(block, tiles, slot);
                broadcast.cast(block);
            } else {
                broadcast.arrive(block);
            }
        }
        broadcast.finish();
    });
}
#else
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        if (!ADDS) return true;
        cb_wait_front(16, 1);
        const auto sums = TensorAccessor(TensorAccessorArgs<0>(), command.a2);
        noc_async_write_page(writer.me(), sums, get_read_ptr(16));
        noc_async_write_barrier();
        cb_pop_front(16, 1);
        return true;
    });
}
#endif
