#include "api/compute/binary_max_min.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary_sfpu.h"
#include "api/compute/eltwise_unary/fill.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "api/compute/tile_move_copy.h"
#include "stack.h"

void include(uint32_t buffer, uint32_t page) {
    copy_init(buffer);
    copy_tile(buffer, page, 1);
    binary_max_tile_init();
    binary_max_tile(0, 1, 0);
}

void kernel_main() {
    compute_kernel_hw_startup(kFrames, kSum);
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const uint32_t each = command.a2;
        const uint32_t form = command.a3;
        const km::Group group = km::group_of(command, compute.me());

        tile_regs_acquire();
        fill_tile_init();
        fill_tile(0, -1000.0f);
        for (uint32_t i = 0; i < each; ++i) {
            if (!compute.wait_front(kFrames, 1)) return;
            include(kFrames, 0);
            cb_pop_front(kFrames, 1);
        }
        const auto combine = [](uint32_t slot) { include(kArrival.cb, slot); };
        if (!km::reduce(compute, kArrival, group, form, combine)) return;
        tile_regs_commit();

        if (!compute.reserve_back(kSum, 1)) return;
        tile_regs_wait();
        pack_tile(0, kSum);
        tile_regs_release();
        cb_push_back(kSum, 1);
    });
}
