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
        const uint32_t rows = command.a3, inner = command.a4;

        if (!compute.wait_front(kB, inner * kColumns)) return;
        for (uint32_t row = 0; row < rows; ++row) {
            if (!compute.wait_front(kA, inner)) return;
            tile_regs_acquire();
            for (uint32_t term = 0; term < inner; ++term) {
                for (uint32_t column = 0; column < kColumns; ++column) {
                    matmul_tiles(kA, kB, term, term * kColumns + column, column);
                }
            }
            tile_regs_commit();
            cb_pop_front(kA, inner);

            if (!compute.reserve_back(kC, kColumns)) return;
            tile_regs_wait();
            for (uint32_t column = 0; column < kColumns; ++column) pack_tile(column, kC);
            tile_regs_release();
            cb_push_back(kC, kColumns);
        }
        cb_pop_front(kB, inner * kColumns);
    });
}
