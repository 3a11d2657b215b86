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
    compute.run([&](const km_command_t&) {
        for (uint32_t block = 0; block < kBlocks; ++block) {
            tile_regs_acquire();
            for (uint32_t stretch = 0; stretch < kStretches; ++stretch) {
                // Nothing is popped until the end, so each wait counts from the first stretch.
                const uint32_t first_a = (block / 2 * kStretches + stretch) * kPages;
                const uint32_t first_b = (block % 2 * kStretches + stretch) * kPages;
                if (!compute.wait_front(kA, first_a + kPages)) return;
                if (!compute.wait_front(kB, first_b + kPages)) return;
                for (uint32_t term = 0; term < kStretch; ++term) {
                    for (uint32_t row = 0; row < kSide; ++row) {
                        for (uint32_t column = 0; column < kSide; ++column) {
                            const uint32_t of_a = first_a + term * kSide + row;
                            const uint32_t of_b = first_b + term * kSide + column;
                            matmul_tiles(kA, kB, of_a, of_b, row * kSide + column);
                        }
                    }
                }
            }
            tile_regs_commit();

            if (!compute.reserve_back(kC, kSide * kSide)) return;
            tile_regs_wait();
            for (uint32_t dest = 0; dest < kSide * kSide; ++dest) pack_tile(dest, kC);
            tile_regs_release();
            cb_push_back(kC, kSide * kSide);
        }
        cb_pop_front(kA, 2 * kStretches * kPages);
        cb_pop_front(kB, 2 * kStretches * kPages);
    });
}
