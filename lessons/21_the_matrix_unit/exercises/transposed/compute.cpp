#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/matmul.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup<SrcOrder::Reverse>(kLeft, kRight, kOut);
    matmul_init(kLeft, kRight, /* transpose */ 1);
    compute.run([&](const km_command_t& command) {
        const uint32_t rows = command.a3;
        const uint32_t inner = command.a4;
        const uint32_t columns = command.a5;

        for (uint32_t page = 0; page < rows * columns; ++page) {
            tile_regs_acquire();
            for (uint32_t k = 0; k < inner; ++k) {
                if (!compute.wait_front(kLeft, 1) || !compute.wait_front(kRight, 1)) return;
                matmul_tiles(kLeft, kRight, 0, 0, 0);
                cb_pop_front(kLeft, 1);
                cb_pop_front(kRight, 1);
            }
            tile_regs_commit();

            if (!compute.reserve_back(kOut, 1)) return;
            tile_regs_wait();
            pack_tile(0, kOut);
            tile_regs_release();
            cb_push_back(kOut, 1);
        }
    });
}
