#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_unary/binop_with_scalar.h"
#include "api/compute/matmul.h"
#include "api/compute/pack.h"
#include "api/compute/reconfig_data_format.h"
#include "buffers.h"
#include "komorebi/device/km_worker.hpp"

// Packs dest register 0 into the page that is reserved in this buffer, and pushes it.
void hand_over(uint32_t buffer) {
    tile_regs_commit();
    tile_regs_wait();
    pack_tile(0, buffer);
    tile_regs_release();
    cb_push_back(buffer, 1);
}

// The tile's running totals, starting from `carry`.
void push_totals(uint32_t carry) {
    tile_regs_acquire();
    matmul_init(kIn, kConstants);
    matmul_tiles(kIn, kConstants, 0, kUpper, 0);
    matmul_init(kAbove, kConstants);
    matmul_tiles(kAbove, kConstants, 0, kOnes, 0);
    binop_with_scalar_tile_init();
    add_unary_tile_int32(0, carry);
    hand_over(kOut);
}

void kernel_main() {
    km::Compute compute;
    compute_kernel_hw_startup<SrcOrder::Reverse>(kConstants, kIn, kAbove);
    compute.run([&](const km_command_t&) {
        if (!compute.wait_front(kIn, 1) || !compute.wait_front(kConstants, kConstantPages)) return;

        // For each value, the sum of those straight above it. At most 31 * 7, so it fits a byte.
        if (!compute.reserve_back(kAbove, 1)) return;
        pack_reconfig_data_format(kAbove);
        matmul_init(kConstants, kIn);
        tile_regs_acquire();
        matmul_tiles(kConstants, kIn, kLower, 0, 0);
        hand_over(kAbove);

        // Once from 0, for the writer to see the tile's total, and once from the carry.
        if (!compute.wait_front(kAbove, 1) || !compute.reserve_back(kOut, 1)) return;
        pack_reconfig_data_format(kOut);
        push_totals(0);
        if (!compute.wait_front(kCarry, 1) || !compute.reserve_back(kOut, 1)) return;
        push_totals(read_tile_value(kCarry, 0, 0));

        cb_pop_front(kCarry, 1);
        cb_pop_front(kAbove, 1);
        cb_pop_front(kConstants, kConstantPages);
        cb_pop_front(kIn, 1);
    });
}
