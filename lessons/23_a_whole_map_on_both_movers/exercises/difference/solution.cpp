#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_movement.hpp"

constexpr km::BufferPair kIn{kInA, kInB};
constexpr km::BufferPair kOther{kOtherA, kOtherB};
constexpr km::BufferPair kOut{kOutA, kOutB};

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kInA, kOtherA, kOutA);
    compute.run([&](const km_command_t& command) {
        const uint32_t all_tiles = command.a2;
        const auto pattern = km::Pattern::of(command.a3);
        const auto group = km::group_of(command, compute.me());
        const auto share = km::partition(all_tiles, group.rank, group.size);

        for (uint32_t block = 0; block * kBlock < share.len; ++block) {
            const uint32_t x = km::block_half(kIn, pattern, block);
            const uint32_t y = km::block_half(kOther, pattern, block);
            const uint32_t out = km::block_half(kOut, pattern, block);
            const uint32_t left = share.len - block * kBlock;
            const uint32_t tiles = left < kBlock ? left : kBlock;
            if (!compute.wait_front(x, kBlock) || !compute.wait_front(y, kBlock)) return;
            if (!compute.reserve_back(out, kBlock)) return;

            tile_regs_acquire();
            sub_init(x, y);
            for (uint32_t i = 0; i < tiles; ++i) sub_tiles(x, y, i, i, i);
            square_tile_init();
            for (uint32_t i = 0; i < tiles; ++i) square_tile(i);
            tile_regs_commit();
            tile_regs_wait();
            for (uint32_t i = 0; i < tiles; ++i) pack_tile(i, out);
            tile_regs_release();

            cb_push_back(out, kBlock);
            cb_pop_front(x, kBlock);
            cb_pop_front(y, kBlock);
        }
    });
}
