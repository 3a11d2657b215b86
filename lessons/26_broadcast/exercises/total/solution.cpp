#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/matmul.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "komorebi/device/km_broadcast.hpp"
#include "search.h"

void kernel_main() {
    compute_kernel_hw_startup<SrcOrder::Reverse>(kLibrary, kQuestions, kBest);
    matmul_init(kLibrary, kQuestions);
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        const uint32_t blocks = command.a3;

        if (!compute.wait_front(kQuestions, 1)) return;
        tile_regs_acquire();

        for (uint32_t block = 0; block < blocks; ++block) {
            if (!km::broadcast_receive(compute, kLibrary, kPages)) return;
            for (uint32_t i = 0; i < kPages; ++i) matmul_tiles(kLibrary, kQuestions, i, 0, 0);
            km::broadcast_done(kLibrary, kPages);
        }
        if (!km::broadcast_end(compute, kLibrary, kPages, WINDOW, blocks)) return;

        cb_pop_front(kQuestions, 1);
        tile_regs_commit();
        if (!compute.reserve_back(kBest, 1)) return;
        tile_regs_wait();
        pack_tile(0, kBest);
        tile_regs_release();
        cb_push_back(kBest, 1);
    });
}
