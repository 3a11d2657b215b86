#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "stack.h"

void kernel_main() {
    compute_kernel_hw_startup(kArrival.cb, kFrames, kSum);
    sub_init(kArrival.cb, kFrames);
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, compute.me());
        if (group.rank % 2 == 1) return;  // the writer takes this rank's exposure

        if (!compute.wait_front(kFrames, 1)) return;
        if (!km::take(compute, kArrival)) return;
        tile_regs_acquire();
        sub_tiles(kArrival.cb, kFrames, 0, 0, 0);
        tile_regs_commit();
        cb_pop_front(kFrames, 1);
        km::untake(kArrival);

        if (!compute.reserve_back(kSum, 1)) return;
        tile_regs_wait();
        pack_tile(0, kSum);
        tile_regs_release();
        cb_push_back(kSum, 1);
    });
}
