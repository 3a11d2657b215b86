#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/pack_untilize.h"
#include "api/compute/tilize.h"
#include "api/compute/transpose.h"
#include "komorebi/device/km_worker.hpp"
#include "squares.h"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kIn, kIn, kTiles);
    compute.run([&](const km_command_t&) {
        for (uint32_t i = 0; i < kSquaresEach; ++i) {
            tilize_init(kIn, kStripPages, kTiles);
            for (uint32_t strip = 0; strip < kStrips; ++strip) {
                if (!compute.wait_front(kIn, kStripPages)) return;
                if (!compute.reserve_back(kTiles, kStripPages)) return;
                tilize_block(kIn, kStripPages, kTiles);
                cb_push_back(kTiles, kStripPages);
                cb_pop_front(kIn, kStripPages);
            }
            tilize_uninit(kIn, kTiles);

            // Each column of the square's tiles becomes one strip of the result.
            if (!compute.wait_front(kTiles, kStrips * kStripPages)) return;
            transpose_init(kTiles);
            pack_untilize_dest_init<kStripPages>(kOut);
            for (uint32_t column = 0; column < kStripPages; ++column) {
                if (!compute.reserve_back(kOut, kStripPages)) return;
                tile_regs_acquire();
                for (uint32_t strip = 0; strip < kStrips; ++strip) {
                    transpose_tile(kTiles, strip * kStripPages + column, strip);
                }
                tile_regs_commit();
                tile_regs_wait();
                pack_untilize_dest<kStripPages>(kOut);
                tile_regs_release();
                cb_push_back(kOut, kStripPages);
            }
            pack_untilize_uninit(kOut);
            cb_pop_front(kTiles, kStrips * kStripPages);
        }
    });
}
