// Adds up this core's tiles, or with a4 their squares, and then those that arrive.
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary_sfpu.h"
#include "api/compute/eltwise_unary/fill.h"
#include "api/compute/tile_move_copy.h"
#include "komorebi/device/km_port.hpp"

constexpr km::Arrival kArrival{1, 7};

void add_to_sum(uint32_t cb, uint32_t page, bool squared) {
    copy_init(cb);
    copy_tile(cb, page, 1);
    if (squared) {
        mul_binary_tile_init();
        mul_binary_tile(1, 1, 1);
    }
    add_binary_tile_init();
    add_binary_tile(0, 1, 0);
}

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(0, 16);
    compute.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, compute.me());
        tile_regs_acquire();
        fill_tile_init();
        fill_tile(0, 0.0f);
        for (uint32_t left = km::partition(command.a2, group.rank, group.size).len; left; --left) {
            if (!compute.wait_front(0, 1)) return;
            add_to_sum(0, 0, command.a4);
            cb_pop_front(0, 1);
        }
        km::reduce(compute, kArrival, group, command.a3,
                   [](uint32_t slot) { add_to_sum(kArrival.cb, slot, false); });
        tile_regs_commit();
        tile_regs_wait();
        if (compute.reserve_back(16, 1)) {
            pack_tile(0, 16);
            cb_push_back(16, 1);
        }
        tile_regs_release();
    });
}
