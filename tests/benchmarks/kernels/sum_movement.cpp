// The group sums a2 tiles of a0 into a1, by a reduce of form a3.
#include "komorebi/device/km_movement.hpp"
#include "komorebi/device/km_port.hpp"

constexpr km::Arrival kArrival{1, 7};

void kernel_main() {
    km::Movement movement;
    movement.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, movement.me());
        if (movement.mover() == 0) {
            const km::Partition share = km::partition(command.a2, group.rank, group.size);
            for (uint32_t tile = share.start; tile < share.start + share.len; ++tile) {
                if (!movement.reserve(0, 1)) return false;
                noc_async_read_page(tile, km::Tensor<0>(command.a0), get_write_ptr(0));
                noc_async_read_barrier();
                cb_push_back(0, 1);
            }
            return km::reduce_arrive(movement, command, kArrival, group, command.a3);
        }
        if (group.rank > 0)
            return km::reduce_emit(movement, command, kArrival, group, command.a3, 16, 1);
        if (!km::reduce_result(movement, 16, 1)) return false;
        noc_async_write_page(0, km::Tensor<0>(command.a1), get_read_ptr(16));
        noc_async_write_barrier();
        cb_pop_front(16, 1);
        return true;
    });
}
