#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/matmul.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "product.h"

void kernel_main() {
    compute_kernel_hw_startup<SrcOrder::Reverse>(kA, kB, kC);
    matmul_init(kA, kB);
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const uint32_t inner = command.a3;
        const uint32_t columns = command.a4;
        if (compute.me() % kCoresInARow >= columns) return;

        tile_regs_acquire();
        for (uint32_t k = 0; k < inner; ++k) {
            if (!km::broadcast_receive(compute, kA, 1)) return;
            if (!km::broadcast_receive(compute, kB, 1)) return;
            matmul_tiles(kA, kB, 0, 0, 0);
            km::broadcast_done(kA, 1);
            km::broadcast_done(kB, 1);
        }
        if (!km::broadcast_end(compute, kA, 1, WINDOW, inner)) return;
        if (!km::broadcast_end(compute, kB, 1, WINDOW, inner)) return;
        tile_regs_commit();

        if (!compute.reserve_back(kC, 1)) return;
        tile_regs_wait();
        pack_tile(0, kC);
        tile_regs_release();
        cb_push_back(kC, 1);
    });
}
