// The X280 clusters' sizes and clock, and what the host gives a thread.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "card/chip.hpp"

namespace km::x280 {

constexpr uint32_t kClusters = 4;  // of which the first is the dispatcher
constexpr uint32_t kClusterCores = 4;
constexpr uint64_t kLineBytes = 64;
constexpr uint64_t kCacheLines = (2 << 20) / kLineBytes;
constexpr uint64_t kImageBase = 0x0800'0000;
constexpr uint64_t kMostImageBytes = 126'976;
constexpr uint64_t kStackBytes = 32 << 10;
constexpr Cycle kMegahertz = 1000;
constexpr Cycle kCyclesPerTick = 20;

constexpr uint32_t bank_of(uint32_t cluster) { return cluster == 1 ? 6 : 7; }

// A core counts its own 1,000 MHz cycles. Every other time here is in the card's.
constexpr Cycle to_card(Cycle own) { return own + own / 20 * 7 + own % 20 * 7 / 20; }
constexpr Cycle to_own(Cycle card) { return card / 27 * 20 + (card % 27 * 20 + 26) / 27; }
static_assert(to_card(kMegahertz) == kCyclesPerMicrosecond);

struct ThreadSpec {
    uint32_t cluster = 0;
    uint32_t team = 0;  // a bit for each cluster that runs the same image
    std::vector<uint8_t> image;
    uint64_t code_bytes = 0;
    uint64_t constant_bytes = 0;  // the code among them; what follows is writable
    uint64_t entry = 0;
    std::vector<uint32_t> regions;  // the address of each in the cluster's bank
    std::vector<uint32_t> words;
    Cycle deadline = 0;
};

// For each Tensix core, the cluster and the X280 core that serve it.
using PortMap = std::array<std::optional<std::array<uint32_t, 2>>, kCores>;

}  // namespace km::x280
