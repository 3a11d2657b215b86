// Each core reads (handler 1) or writes (2) a1 tiles of a0, with a barrier for each block of a2.
// The pattern a3 shares the blocks between the movers.
#include "komorebi/device/km_movement.hpp"

void kernel_main() {
    km::Movement movement;
    const uint32_t half = movement.mover();
    cb_reserve_back(half, 128);
    const uint32_t scratch = get_write_ptr(half);
    movement.run([&](const km_command_t& command) {
        const km::Tensor<0> tensor(command.a0);
        const uint32_t tiles = command.a2;
        const uint32_t first = (movement.me() - km::first(command)) * command.a1;
        for (uint32_t block = 0; block < command.a1 / tiles; ++block) {
            if (km::Pattern::of(command.a3).owner(block) != half) continue;
            if (km::handler(command) == 1) {
                km::read_pages(movement, command, tensor, first + block * tiles, tiles, scratch);
                noc_async_read_barrier();
            } else {
                km::write_pages(movement, command, tensor, first + block * tiles, tiles, scratch);
                noc_async_write_barrier();
            }
        }
        return true;
    });
    cb_push_back(half, 128);
}
