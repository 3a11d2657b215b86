#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kMorning, kEvening, kOut);
    add_init(kMorning, kEvening);
    compute.run([&](const km_command_t& command) {
        const uint32_t tiles = command.a4;

        for (uint32_t i = 0; i < tiles; ++i) {
            if (!compute.wait_front(kMorning, 1) || !compute.wait_front(kEvening, 1)) return;
            if (!compute.reserve_back(kOut, 1)) return;

            tile_regs_acquire();
            add_tiles(kMorning, kEvening, 0, 0, 0);
            tile_regs_commit();

            tile_regs_wait();
            pack_tile(0, kOut);
            tile_regs_release();

            cb_push_back(kOut, 1);
            cb_pop_front(kMorning, 1);
            cb_pop_front(kEvening, 1);
        }
    });
}
