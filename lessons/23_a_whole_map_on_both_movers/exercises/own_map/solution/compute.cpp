#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/eltwise_unary/binop_with_scalar.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kX, kY, kOut);
    // Each unit keeps an init of its own.
    mul_init(kX, kY);
    binop_with_scalar_tile_init();
    compute.run([&](const km_command_t& command) {
        const uint32_t tiles = command.a3;
        const auto group = km::group_of(command, compute.me());
        const auto share = km::partition(tiles, group.rank, group.size);

        for (uint32_t i = 0; i < share.len; ++i) {
            if (!compute.wait_front(kX, 1) || !compute.wait_front(kY, 1)) return;
            if (!compute.reserve_back(kOut, 1)) return;

            tile_regs_acquire();
            mul_tiles(kX, kY, 0, 0, 0);
            add_unary_tile(0, kOne);
            tile_regs_commit();
            tile_regs_wait();
            pack_tile(0, kOut);
            tile_regs_release();

            cb_push_back(kOut, 1);
            cb_pop_front(kX, 1);
            cb_pop_front(kY, 1);
        }
    });
}
