// Adds each of a2 tiles to itself.
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(0, 0, 16);
    add_init(0, 0);
    compute.run([&](const km_command_t& command) {
        for (uint32_t tile = 0; tile < command.a2; ++tile) {
            if (!compute.wait_front(0, 1)) return;
            tile_regs_acquire();
            add_tiles(0, 0, 0, 0, 1);
            tile_regs_commit();
            cb_pop_front(0, 1);
            tile_regs_wait();
            if (!compute.reserve_back(16, 1)) return;
            pack_tile(1, 16);
            cb_push_back(16, 1);
            tile_regs_release();
        }
    });
}
