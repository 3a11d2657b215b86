#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_movement.hpp"

constexpr km::BufferPair kIn{kInA, kInB}, kOther{kOtherA, kOtherB}, kOut{kOutA, kOutB};

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Movement movement;
    movement.run([&](const km_command_t& command) {
        const auto group = km::group_of(command, movement.me());
        const auto [first, tiles] = km::partition(command.a2, group.rank, group.size);
        const auto pattern = km::Pattern::of(command.a3);
        const auto x = TensorAccessor(layout, command.a0);
        const auto target = TensorAccessor(layout, command.a1);

        const km::Stream in(km::kMoveRead, x, first, tiles, kBlock, 1, kIn, pattern);
        const km::Stream out(km::kMoveWrite, target, first, tiles, kBlock, 1, kOut, pattern);
        const auto y = TensorAccessor(layout, command.a4);
        const km::Stream other(km::kMoveRead, y, first, tiles, kBlock, 1, kOther, pattern);
        return movement.move(in, other, out);
    });
}
