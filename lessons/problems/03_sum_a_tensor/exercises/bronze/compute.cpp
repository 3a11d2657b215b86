#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/pack.h"
#include "api/compute/reduce.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kIn, kOnes, kOut);
    compute.run([&](const km_command_t& command) {
        const uint32_t tiles = command.a3;

        if (!compute.wait_front(kOnes, 1)) return;
        reduce_init<PoolType::SUM, ReduceDim::REDUCE_SCALAR>(kIn, kOnes, kOut);
        tile_regs_acquire();
        for (uint32_t first = 0; first < tiles; first += kBlock) {
            if (!compute.wait_front(kIn, kBlock)) return;
            for (uint32_t i = 0; i < kBlock; ++i) {
                reduce_tile<PoolType::SUM, ReduceDim::REDUCE_SCALAR>(kIn, kOnes, i, 0, 0);
            }
            cb_pop_front(kIn, kBlock);
        }
        tile_regs_commit();
        cb_pop_front(kOnes, 1);

        if (!compute.reserve_back(kOut, 1)) return;
        tile_regs_wait();
        pack_tile(0, kOut);
        tile_regs_release();
        cb_push_back(kOut, 1);
        reduce_uninit();
    });
}
