#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kEvening, kMorning, kOut);
    sub_init(kEvening, kMorning);
    compute.run([&](const km_command_t&) {
        if (!compute.wait_front(kMorning, 1) || !compute.wait_front(kEvening, 1)) return;
        if (!compute.reserve_back(kOut, 1)) return;

        tile_regs_acquire();
        sub_tiles(kEvening, kMorning, 0, 0, 0);
        tile_regs_commit();

        tile_regs_wait();
        pack_tile(0, kOut);
        tile_regs_release();

        cb_push_back(kOut, 1);
        cb_pop_front(kMorning, 1);
        cb_pop_front(kEvening, 1);
    });
}
