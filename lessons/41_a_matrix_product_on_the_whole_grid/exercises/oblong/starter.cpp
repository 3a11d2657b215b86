#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/matmul.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup<SrcOrder::Reverse>(kA, kB, kC);
    matmul_init(kA, kB);
    compute.run([&](const km_command_t& command) {
        const uint32_t inner = command.a5, rows = command.a6, columns = command.a7;
        for_my_blocks(command, compute.me(), [&](uint32_t, uint32_t) {
            tile_regs_acquire();
            // TODO: each of the `inner` terms brings `rows` tiles of A and `columns` tiles of B.
            tile_regs_commit();
            if (!compute.reserve_back(kC, rows * columns)) return false;
            tile_regs_wait();
            for (uint32_t i = 0; i < rows * columns; ++i) pack_tile(i, kC);
            tile_regs_release();
            cb_push_back(kC, rows * columns);
            return true;
        });
    });
}
