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
        const uint32_t height = command.a3;

        if (!compute.wait_front(kBias, 1)) return;
        for (uint32_t row = 0; row < height; row += kBlock) {
            if (!compute.wait_front(kIn, kBlock)) return;
            tile_regs_acquire();
            for (uint32_t i = 0; i < kBlock; ++i) {
                add_tiles_bcast_rows(kIn, kBias, i, 0, i);
                gelu_tile(i);
            }
            tile_regs_commit();
            cb_pop_front(kIn, kBlock);

            if (!compute.reserve_back(kOut, kBlock)) return;
            tile_regs_wait();
            for (uint32_t i = 0; i < kBlock; ++i) pack_tile(i, kOut);
            tile_regs_release();
            cb_push_back(kOut, kBlock);
        }
        cb_pop_front(kBias, 1);
    });
}
