#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "api/compute/transpose.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kIn, kOut);
    transpose_init(kIn);
    compute.run([&](const km_command_t& command) {
        if (km::handler(command) != kHandlerTranspose) return;
        const uint32_t down = command.a2;
        const uint32_t across = command.a3;

        for (uint32_t i = 0; i < down * across; ++i) {
            if (!compute.wait_front(kIn, 1)) return;
            if (!compute.reserve_back(kOut, 1)) return;

            tile_regs_acquire();
            transpose_tile(kIn, 0, 0);
            tile_regs_commit();
            tile_regs_wait();
            pack_tile(0, kOut);
            tile_regs_release();

            cb_push_back(kOut, 1);
            cb_pop_front(kIn, 1);
        }
    });
}
