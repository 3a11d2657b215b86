#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/pack_untilize.h"
#include "api/compute/tilize.h"
#include "api/compute/transpose.h"
#include "komorebi/device/km_worker.hpp"
#include "squares.h"

constexpr uint32_t kTiles = 1;  // the buffer that compute fills for itself

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kIn, kIn, kTiles);
    compute.run([&](const km_command_t&) {
        for (uint32_t i = 0; i < kSquaresEach; ++i) {
            if (!compute.wait_front(kIn, 1) || !compute.reserve_back(kTiles, 1)) return;
            tilize_init(kIn, 1, kTiles);
            tilize_block(kIn, 1, kTiles);
            tilize_uninit(kIn, kTiles);
            cb_push_back(kTiles, 1);
            cb_pop_front(kIn, 1);

            if (!compute.wait_front(kTiles, 1) || !compute.reserve_back(kOut, 1)) return;
            transpose_init(kTiles);
            pack_untilize_dest_init<1>(kOut);
            tile_regs_acquire();
            transpose_tile(kTiles, 0, 0);
            tile_regs_commit();
            tile_regs_wait();
            pack_untilize_dest<1>(kOut);
            tile_regs_release();
            pack_untilize_uninit(kOut);
            cb_push_back(kOut, 1);
            cb_pop_front(kTiles, 1);
        }
    });
}
