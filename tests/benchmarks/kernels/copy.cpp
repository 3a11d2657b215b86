// The reader fills buffer 0 from a0 and the writer drains it to a1: a2 tiles for each core, with a
// barrier for every a3 of them.
#include "komorebi/device/km_movement.hpp"

void kernel_main() {
    km::Movement movement;
    movement.run([&](const km_command_t& command) {
        const uint32_t block = command.a3;
        const uint32_t first = (movement.me() - km::first(command)) * command.a2;
        for (uint32_t tile = first; tile < first + command.a2; tile += block) {
            if (movement.mover() == 0) {
                if (!movement.reserve(0, block)) return false;
                km::read_pages(movement, command, km::Tensor<0>(command.a0), tile, block,
                               get_write_ptr(0));
                noc_async_read_barrier();
                cb_push_back(0, block);
            } else {
                if (!movement.wait_front(0, block)) return false;
                km::write_pages(movement, command, km::Tensor<0>(command.a1), tile, block,
                                get_read_ptr(0));
                noc_async_write_barrier();
                cb_pop_front(0, block);
            }
        }
        return true;
    });
}
