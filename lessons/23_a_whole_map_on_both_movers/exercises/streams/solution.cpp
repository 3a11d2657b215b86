#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_movement.hpp"

constexpr km::BufferPair kIn{kInA, kInB};
constexpr km::BufferPair kOther{kOtherA, kOtherB};
constexpr km::BufferPair kOut{kOutA, kOutB};
constexpr uint32_t kOnce = 1;

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Movement movement;
    movement.run([&](const km_command_t& command) {
        const auto x = TensorAccessor(layout, command.a0);
        const auto target = TensorAccessor(layout, command.a1);
        const uint32_t tiles = command.a2;
        const auto pattern = km::Pattern::of(command.a3);
        const auto y = TensorAccessor(layout, command.a4);
        const auto group = km::group_of(command, movement.me());
        const auto [first, count] = km::partition(tiles, group.rank, group.size);

        const km::Stream in(km::kMoveRead, x, first, count, kBlock, kOnce, kIn, pattern);
        const km::Stream out(km::kMoveWrite, target, first, count, kBlock, kOnce, kOut, pattern);
        const km::Stream other(km::kMoveRead, y, first, count, kBlock, kOnce, kOther, pattern);
        return movement.move(in, other, out);
    });
}
