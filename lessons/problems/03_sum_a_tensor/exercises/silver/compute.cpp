#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/pack.h"
#include "api/compute/reduce.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_movement.hpp"

constexpr km::BufferPair kIn{kInA, kInB};

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kInA, kOnes, kOut);
    compute.run([&](const km_command_t& command) {
        const uint32_t all_tiles = command.a3;
        const auto pattern = km::Pattern::of(command.a4);

        const auto group = km::group_of(command, compute.me());
        const auto share = km::partition(all_tiles, group.rank, group.size);
        if (!compute.wait_front(kOnes, 1)) return;
        reduce_init<PoolType::SUM, ReduceDim::REDUCE_SCALAR>(kInA, kOnes, kOut);
        tile_regs_acquire();
        for (uint32_t block = 0; block * kBlock < share.len; ++block) {
            const uint32_t in = km::block_half(kIn, pattern, block);
            const uint32_t left = share.len - block * kBlock;
            const uint32_t tiles = left < kBlock ? left : kBlock;
            if (!compute.wait_front(in, kBlock)) return;
            for (uint32_t i = 0; i < tiles; ++i) {
                reduce_tile<PoolType::SUM, ReduceDim::REDUCE_SCALAR>(in, kOnes, i, 0, 0);
            }
            cb_pop_front(in, kBlock);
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
