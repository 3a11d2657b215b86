#include "api/compute/bcast.h"
#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_unary/gelu.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kIn, kBias, kOut);
    add_bcast_rows_init(kIn, kBias);
    gelu_tile_init();
    compute.run([&](const km_command_t& command) {
        const uint32_t tiles = command.a3;

        const auto group = km::group_of(command, compute.me());
        const auto share = km::partition(tiles, group.rank, group.size);
        for (uint32_t done = 0; done < share.len; done += kBlock) {
            if (!compute.wait_front(kIn, kBlock) || !compute.wait_front(kBias, kBlock)) return;
            tile_regs_acquire();
            for (uint32_t i = 0; i < kBlock; ++i) {
                add_tiles_bcast_rows(kIn, kBias, i, i, i);
                gelu_tile(i);
            }
            tile_regs_commit();
            cb_pop_front(kIn, kBlock);
            cb_pop_front(kBias, kBlock);

            if (!compute.reserve_back(kOut, kBlock)) return;
            tile_regs_wait();
            for (uint32_t i = 0; i < kBlock; ++i) pack_tile(i, kOut);
            tile_regs_release();
            cb_push_back(kOut, kBlock);
        }
    });
}
