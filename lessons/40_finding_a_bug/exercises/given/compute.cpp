#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kNow, kBefore, kOut);
    sub_init(kNow, kBefore);
    compute.run([&](const km_command_t& command) {
        const uint32_t tiles = command.a3;
        const auto group = km::group_of(command, compute.me());
        const uint32_t my_tiles = km::partition(tiles, group.rank, group.size).len;
        for (uint32_t i = 0; i < my_tiles; ++i) {
            if (!compute.wait_front(kNow, 1) || !compute.wait_front(kBefore, 1)) return;
            if (!compute.reserve_back(kOut, 1)) return;
            tile_regs_acquire();
            sub_tiles(kNow, kBefore, 0, 0, 0);
            tile_regs_commit();
            tile_regs_wait();
            pack_tile(0, kOut);
            tile_regs_release();
            cb_push_back(kOut, 1);
            cb_pop_front(kNow, 1);
            cb_pop_front(kBefore, 1);
        }
    });
}
