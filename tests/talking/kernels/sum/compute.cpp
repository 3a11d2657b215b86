#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary_sfpu.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "api/compute/tile_move_copy.h"
#include "komorebi/device/km_port.hpp"

void kernel_main() {
    compute_kernel_hw_startup(0, 16);
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        constexpr km::Arrival arrival{1, SLOTS};
        if (!compute.wait_front(0, 1)) return;
        tile_regs_acquire();
        copy_init(0);
        copy_tile(0, 0, 0);
        cb_pop_front(0, 1);
        const auto add = [&](uint32_t slot) {
            copy_init(arrival.cb);
            copy_tile(arrival.cb, km::slot_page(arrival, slot), 1);
            add_binary_tile_init();
            add_binary_tile(0, 1, 0);
        };
        if (!km::reduce(compute, arrival, km::group_of(command, compute.me()), command.a2, add))
            return;
        tile_regs_commit();
        if (!compute.reserve_back(16, 1)) return;
        tile_regs_wait();
        pack_tile(0, 16);
        tile_regs_release();
        cb_push_back(16, 1);
    });
}
