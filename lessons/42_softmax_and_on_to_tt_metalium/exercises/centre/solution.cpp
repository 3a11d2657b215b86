#include "komorebi/device/km_worker.hpp"
#include "softmax.h"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kIn, kOnes, kOut);
    compute.run([&](const km_command_t& command) {
        const uint32_t width = command.a3;
        cb_wait_front(kOnes, 1);
        cb_wait_front(kIn, width);

        reduce_init<PoolType::SUM, ReduceDim::REDUCE_ROW>(kIn, kOnes, kMax);
        tile_regs_acquire();
        for (uint32_t i = 0; i < width; ++i) {
            reduce_tile<PoolType::SUM, ReduceDim::REDUCE_ROW>(kIn, kOnes, i, 0, 0);
        }
        pack_into(kMax);
        reduce_uninit();

        cb_wait_front(kMax, 1);
        sub_bcast_cols_init(kIn, kMax);
        for (uint32_t i = 0; i < width; ++i) {
            tile_regs_acquire();
            sub_tiles_bcast_cols(kIn, kMax, i, 0, 0);
            pack_into(kOut);
        }
        cb_pop_front(kMax, 1);

        cb_pop_front(kIn, width);
        cb_pop_front(kOnes, 1);
    });
}
