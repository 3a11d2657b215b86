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
        if (!compute.arg(kWorks)) return;
        tile_regs_acquire();
        for (uint32_t block = 0; block < command.a3; ++block) {
            if (!km::broadcast_receive(compute, kA, ROWS)) return;
            if (!km::broadcast_receive(compute, kB, COLUMNS)) return;
            for (uint32_t tile = 0; tile < ROWS * COLUMNS; ++tile) {
                matmul_tiles(kA, kB, tile / COLUMNS, tile % COLUMNS, tile);
            }
            km::broadcast_done(kA, ROWS);
            km::broadcast_done(kB, COLUMNS);
        }
        if (!km::broadcast_end(compute, kA, ROWS, WINDOW, command.a3)) return;
        if (!km::broadcast_end(compute, kB, COLUMNS, WINDOW, command.a3)) return;
        tile_regs_commit();
        if (!compute.reserve_back(kC, ROWS * COLUMNS)) return;
        tile_regs_wait();
        for (uint32_t tile = 0; tile < ROWS * COLUMNS; ++tile) pack_tile(tile, kC);
        tile_regs_release();
        cb_push_back(kC, ROWS * COLUMNS);
    });
}
