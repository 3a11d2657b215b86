// Adds up one float32 tile from each rank, by a tree. Nothing comes from DRAM, or goes to it.
#include "komorebi/device/km_port.hpp"

constexpr km::Arrival kArrival{1, 7};

#if defined(COMPILE_FOR_TRISC)
#include "api/compute/compute_kernel_hw_startup.h"
#include "api/compute/eltwise_binary_sfpu.h"
#include "api/compute/eltwise_unary/fill.h"
#include "api/compute/tile_move_copy.h"

void kernel_main() {
    compute_kernel_hw_startup(kArrival.cb, 16);
    km::Compute compute;
    compute.run([&](const km_command_t& command) {
        tile_regs_acquire();
        fill_tile_init();
        fill_tile(0, 1.0f);
        const km::Group group = km::group_of(command, compute.me());
        km::reduce(compute, kArrival, group, km::kReduceTree, [](uint32_t slot) {
            copy_init(kArrival.cb);
            copy_tile(kArrival.cb, slot, 1);
            add_binary_tile_init();
            add_binary_tile(0, 1, 0);
        });
        tile_regs_commit();
        cb_reserve_back(16, 1);
        tile_regs_wait();
        pack_tile(0, 16);
        tile_regs_release();
        cb_push_back(16, 1);
    });
}
#elif NOC_INDEX == 0
void kernel_main() {
    km::Reader reader;
    reader.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, reader.me());
        km::reduce_arrive(reader, command, kArrival, group, km::kReduceTree);
    });
}
#else
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, writer.me());
        if (group.rank > 0)
            return km::reduce_emit(writer, command, kArrival, group, km::kReduceTree, 16, 1);
        if (!km::reduce_result(writer, 16, 1)) return false;
        cb_pop_front(16, 1);
        return true;
    });
}
#endif
