#include "api/compute/cb_api.h"
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary_sfpu.h"
#include "api/compute/eltwise_unary/binop_with_scalar.h"
#include "api/compute/eltwise_unary/exp.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"
#include "api/compute/tile_move_copy.h"
#include "handlers.h"
#include "komorebi/device/km_worker.hpp"

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup(kIn, kOut);
    compute.run([&](const km_command_t& command) {
        const uint32_t tiles = command.a2;
        const uint32_t c = command.a3;

        for (uint32_t i = 0; i < tiles; ++i) {
            if (!compute.wait_front(kIn, 1) || !compute.reserve_back(kOut, 1)) return;

            tile_regs_acquire();
            copy_init(kIn);
            copy_tile(kIn, 0, 0);
            copy_tile(kIn, 0, 1);
            binop_with_scalar_tile_init();
            mul_unary_tile(1, c);
            exp_tile_init();
            exp_tile(1);
            mul_binary_tile_init();
            mul_binary_tile(0, 1, 0);
            tile_regs_commit();

            tile_regs_wait();
            pack_tile(0, kOut);
            tile_regs_release();
            cb_push_back(kOut, 1);
            cb_pop_front(kIn, 1);
        }
    });
}
