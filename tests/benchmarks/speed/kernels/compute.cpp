#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary.h"
#include "api/compute/matmul.h"
#include "api/compute/pack.h"
#include "api/compute/reg_api.h"

void kernel_main() {
    const uint32_t outputs = get_arg_val<uint32_t>(0), depth = get_arg_val<uint32_t>(1);
#if PRODUCT
    compute_kernel_hw_startup<SrcOrder::Reverse>(0, 1, 16);
    matmul_init(0, 1);
#else
    compute_kernel_hw_startup(0, 1, 16);
    add_init(0, 1);
#endif
    for (uint32_t tile = 0; tile < outputs; ++tile) {
        tile_regs_acquire();
        for (uint32_t k = 0; k < depth; ++k) {
            cb_wait_front(0, 1);
            cb_wait_front(1, 1);
#if PRODUCT
            matmul_tiles(0, 1, 0, 0, 0);
#else
            add_tiles(0, 1, 0, 0, 0);
#endif
            cb_pop_front(0, 1);
            cb_pop_front(1, 1);
        }
        tile_regs_commit();
        cb_reserve_back(16, 1);
        tile_regs_wait();
        pack_tile(0, 16);
        tile_regs_release();
        cb_push_back(16, 1);
    }
}
