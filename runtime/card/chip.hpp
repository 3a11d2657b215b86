// The Blackhole chip: its sizes, and what sits where on the NoC.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "card/range.hpp"

namespace km {

using Cycle = uint64_t;
constexpr Cycle kNever = std::numeric_limits<Cycle>::max() / 4;  // safe to add to

constexpr uint32_t kColumns = 12;
constexpr uint32_t kRows = 10;
constexpr uint32_t kCores = kColumns * kRows;
constexpr uint32_t kBanks = 8;
constexpr uint32_t kNocs = 2;
constexpr uint32_t kNocWidth = 17;
constexpr uint32_t kNocHeight = 12;
constexpr uint32_t kBuffers = 64;
constexpr uint32_t kCyclesPerMicrosecond = 1350;

constexpr uint32_t kL1Bytes = 1'572'864;
constexpr Range kL1{0, kL1Bytes};
constexpr uint32_t kCodeBase = 41'088;
constexpr uint32_t kDefaultCodeBytes = 70'656;
constexpr uint32_t kLocalBase = 0xFFB0'0000;
// The part of each bank that tensors may use.
constexpr Range kDram{0x20'0000, 0xFF00'0000};
constexpr uint32_t kDramAlignment = 64;
constexpr uint32_t kL1Alignment = 16;

// The dispatcher's limits.
constexpr uint32_t kMostInFlight = 64;
constexpr uint32_t kMostUnplaced = 64;

// The five CPUs of a core.
enum Role : uint8_t { kReader, kWriter, kUnpack, kMath, kPack };
constexpr uint32_t kRoles = 5;
constexpr uint32_t kKernels = 3;
// An image's number is its role, plus this for each earlier part. X280 clusters follow the roles.
constexpr uint32_t kImagesOfPart = 16;

constexpr bool is_mover(Role role) { return role <= kWriter; }
constexpr uint32_t kernel_of(Role role) { return is_mover(role) ? role : 2; }
constexpr uint32_t local_bytes_of(Role role) { return is_mover(role) ? 8192 : 4096; }
// "the reader", "unpack": as a sentence names it.
const char* name_of(Role role);

struct Coordinates {
    uint32_t x = 0;
    uint32_t y = 0;
    bool operator==(const Coordinates&) const = default;
};

// Something on the NoC.
struct Node {
    enum Kind : uint8_t { kNothing, kCore, kBank, kOther };
    Kind kind = kNothing;
    uint32_t index = 0;
    const char* other = "nothing";

    static Node core(uint32_t index) { return {kCore, index}; }
    static Node bank(uint32_t index) { return {kBank, index}; }
};

// By the coordinates that kernels use.
Node node_at(Coordinates place);
Coordinates coordinates_of(Node node);
// Where it really is, which decides routes. A bank has a port of its own for each NoC.
Coordinates physical(Node node, uint32_t noc);

// NoC 0 runs right and down and NoC 1 left and up, each around a torus.
uint32_t hops(Node from, Node to, uint32_t noc);
// The cores that a multicast from one corner to the other passes.
std::vector<uint32_t> cores_between(Coordinates start, Coordinates end, uint32_t noc);

}  // namespace km
