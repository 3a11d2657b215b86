// The cores that share a command, and how they divide its work.
#pragma once

#include "komorebi/device/km_command.hpp"

namespace km {

// Rank r is core `base + r * stride`.
struct Group {
    uint32_t base, stride, size, rank;
};

constexpr Group group_of(const km_command_t& command, uint32_t me) {
    return {first(command), 1, count(command), me - first(command)};
}

struct Partition {
    uint32_t start, len;
};

// Even shares, the first ranks taking one more where they must. A share may be empty.
constexpr Partition partition(uint32_t items, uint32_t rank, uint32_t count) {
    const uint32_t each = items / count;
    const uint32_t over = items % count;
    return {rank * each + (rank < over ? rank : over), each + (rank < over)};
}

// In a reduce, everybody sends to rank 0; or pairs combine, then pairs of pairs.
constexpr uint32_t kReduceOwner = 0;
constexpr uint32_t kReduceTree = 1;

namespace detail {

// In a tree a rank receives in rounds 0 to this less one, each time from one other rank.
constexpr uint32_t rounds_received(const Group& group) {
    uint32_t round = 0;
    while (group.rank % (2u << round) == 0 && group.rank + (1u << round) < group.size) ++round;
    return round;
}

}  // namespace detail
}  // namespace km
