// Copies 256 tiles from a0 to a1 in blocks of 8, which the pattern a2 shares out.
#include "komorebi/device/km_movement.hpp"

void kernel_main() {
    km::Movement movement;
    movement.run([&](const km_command_t& command) {
        const auto pattern = km::Pattern::of(command.a2);
        const km::Stream in(km::kMoveRead, km::Tensor<0>(command.a0), 0, 256, 8, 1, {0, 1},
                            pattern);
        const km::Stream out(km::kMoveWrite, km::Tensor<0>(command.a1), 0, 256, 8, 1, {0, 1},
                             pattern);
        return movement.move(in, out);
    });
}
