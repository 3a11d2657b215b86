// Shortest paths along a line of cores, one step a command. A core's row of the L1 tensor a0 is
// {its distance, the next one, the cost of entering it, scratch}, each in 16 bytes of its own.
#include "komorebi/device/km_worker.hpp"

constexpr uint32_t kHandlerRelax = 1, kHandlerCommit = 2, kHandlerEcho = 3, kHandlerHang = 4;
enum Word : uint32_t { kDistance = 0, kNext = 4, kCost = 8, kScratch = 12 };

uint32_t fetch(uint32_t row, uint32_t core, Word word) {
    noc_async_read(km::platform::noc_address(core, row + word * 4), row + kScratch * 4, 4);
    noc_async_read_barrier();
    return km::l1(row)[kScratch];
}

void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t& command) {
        const km::Group group = km::group_of(command, writer.me());
        const auto own = km::l1(command.a0);
        if (km::handler(command) == kHandlerRelax) {
            uint32_t best = own[kDistance];
            for (uint32_t rank = group.rank - 1; rank != group.rank + 3; rank += 2) {
                if (rank >= group.size) continue;
                const uint32_t way = fetch(command.a0, group.base + rank, kDistance) + own[kCost];
                if (way < best) best = way;
            }
            own[kNext] = best;
        } else if (km::handler(command) == kHandlerCommit) {
            // The leader's result is the sum of the new distances.
            own[kDistance] = own[kNext];
            uint32_t sum = 0;
            for (uint32_t rank = 0; group.rank == 0 && rank < group.size; ++rank) {
                sum += fetch(command.a0, group.base + rank, kNext);
            }
            writer.result(sum);
        } else if (km::handler(command) == kHandlerEcho) {
            km::spin(command.a2);
            writer.result(command.a0 + command.a1 * group.size);
        }
        return km::handler(command) != kHandlerHang;
    });
}
