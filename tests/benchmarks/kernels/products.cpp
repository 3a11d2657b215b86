// Multiplies one tile by itself a0 times.
#include "komorebi/device/km_worker.hpp"

#if defined(COMPILE_FOR_TRISC)
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/matmul.h"
#include "api/compute/reg_api.h"

void kernel_main() {
    compute_kernel_hw_startup<SrcOrder::Reverse>(0, 0, 0);
    matmul_init(0, 0);
    km::Compute().run([](const km_command_t& command) {
        cb_wait_front(0, 1);
        tile_regs_acquire();
        for (uint32_t turn = 0; turn < command.a0; ++turn) matmul_tiles(0, 0, 0, 0, turn % 4);
        tile_regs_commit();
        tile_regs_wait();
        tile_regs_release();
        cb_pop_front(0, 1);
    });
}
#else
void kernel_main() {
    cb_reserve_back(0, 1);
    for (uint32_t word = 0; word < 512; ++word) km::l1(get_write_ptr(0))[word] = 0;
    km::Reader().run([](const km_command_t&) {
        cb_reserve_back(0, 1);
        cb_push_back(0, 1);
    });
}
#endif
