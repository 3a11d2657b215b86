#include "api/dataflow/dataflow_api.h"
#include "handlers.h"
#include "komorebi/device/km_movement.hpp"

constexpr km::BufferPair kIn{kInA, kInB};
// Only mover A uses these two, so one buffer stands for both halves.
constexpr km::BufferPair kScaler{kOnes, kOnes};
constexpr km::BufferPair kTotal{kOut, kOut};

void kernel_main() {
    constexpr auto layout = TensorAccessorArgs<0>();
    km::Movement movement;
    movement.run([&](const km_command_t& command) {
        const auto source = TensorAccessor(layout, command.a0);
        const auto ones = TensorAccessor(layout, command.a1);
        const auto target = TensorAccessor(layout, command.a2);
        const uint32_t all_tiles = command.a3;
        const auto pattern = km::Pattern::of(command.a4);
        const auto only_a = km::Pattern::of(command.a5);

        const auto group = km::group_of(command, movement.me());
        const auto [first, tiles] = km::partition(all_tiles, group.rank, group.size);
        const km::Stream scaler(km::kMoveRead, ones, 0, 1, 1, 1, kScaler, only_a);
        const km::Stream in(km::kMoveRead, source, first, tiles, kBlock, 1, kIn, pattern);
        const km::Stream total(km::kMoveWrite, target, group.rank, 1, 1, 1, kTotal, only_a);
        return movement.move(scaler, in, total);
    });
}
