// The F and D extensions.
#pragma once

#include <array>
#include <cstdint>

#include "card/cpu/decode.hpp"

namespace km {

struct FloatUnit {
    std::array<uint64_t, 32> f{};  // a single has all its upper bits set
    uint8_t rounding = 0;
    uint8_t flags = 0;

    // Any instruction of theirs but a load or store. False if it is illegal. The flags are
    // exact only if they are `wanted`: otherwise the host's own arithmetic can do most of the work.
    bool execute(uint32_t word, std::array<uint64_t, kDiscard + 1>& x, bool wanted);
    // Whether it is a division or a square root, which are slow.
    static bool divides(uint32_t word) { return (word & 0xB800'007F) == 0x1800'0053; }
};

}  // namespace km
