#pragma once
#include "komorebi/device/km_broadcast.hpp"

// a0, a1, a2: A, B and C. a3, a4, a5: C's height, its width and the depth, in tiles.
// a6, a7: a block's rows and columns, in tiles.
constexpr uint32_t kHandlerFetch = 1;
constexpr uint32_t kHandlerShare = 2;

constexpr uint32_t kA = 0, kB = 1, kC = 16;
constexpr uint32_t kTileBytes = 2048;
constexpr uint32_t kWindow = 2;

// Deals C's blocks to the group like cards, and calls work(top, left) for each of this core's.
template <typename Work>
bool for_my_blocks(const km_command_t& command, uint32_t me, Work work) {
    const auto group = km::group_of(command, me);
    const uint32_t across = command.a4 / command.a7, blocks = across * (command.a3 / command.a6);
    for (uint32_t block = group.rank; block < blocks; block += group.size) {
        if (!work(block / across * command.a6, block % across * command.a7)) return false;
    }
    return true;
}
