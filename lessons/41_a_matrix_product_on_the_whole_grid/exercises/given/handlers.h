#pragma once
#include "komorebi/device/km_broadcast.hpp"

// a0, a1, a2: A, B and C. a3, a4, a5: C's height, its width and the inner size, in tiles.
// a6, a7: a block's rows and columns, in tiles.
constexpr uint32_t kHandlerFetch = 1;
constexpr uint32_t kHandlerShare = 2;  // the check never sends this

constexpr uint32_t kA = 0, kB = 1, kC = 16;
constexpr uint32_t kTileBytes = 2048;
constexpr uint32_t kWindow = 2;

// Deals C's blocks to the group like cards, and calls work(top, left) for each of this core's.
// The `template` line lets `work` have any type, which a lambda needs.
template <typename Work>
bool for_my_blocks(const km_command_t& command, uint32_t me, Work work) {
    const uint32_t height = command.a3, width = command.a4;
    const uint32_t rows = command.a6, columns = command.a7;
    const auto group = km::group_of(command, me);
    const uint32_t across = width / columns;
    const uint32_t blocks = across * (height / rows);
    for (uint32_t block = group.rank; block < blocks; block += group.size) {
        if (!work(block / across * rows, block % across * columns)) return false;
    }
    return true;
}
