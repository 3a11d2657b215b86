#include "card/chip.hpp"

#include <array>

#include "include/komorebi/virtual/abi.h"

namespace km {
namespace {

// Each bank has three ports, in physical column 0 or 9.
constexpr std::array<uint32_t, kNocHeight> kBankInRow{0, 0, 1, 1, 2, 3, 3, 3, 2, 2, 1, 0};
// The ports that tt-metal gives to kernels, by NoC.
constexpr uint32_t kRowOfBank[kNocs][kBanks]{{11, 2, 9, 5, 11, 3, 8, 6},
                                             {1, 10, 4, 7, 1, 10, 4, 7}};

uint32_t steps(uint32_t from, uint32_t to, uint32_t around, uint32_t noc) {
    return (noc == 0 ? to + around - from : from + around - to) % around;
}

}  // namespace

const char* name_of(Role role) {
    return std::array{"the reader", "the writer", "unpack", "math", "pack"}[role];
}

Node node_at(Coordinates place) {
    const auto [x, y] = place;
    if ((x == 17 || x == 18) && y >= 12 && y < 24) return Node::bank((x - 17) * 4 + (y - 12) / 3);
    if (x >= kNocWidth || y >= kNocHeight) return {};
    if (x == 0 || x == 9) return Node::bank(x / 9 * 4 + kBankInRow[y]);
    if (x == 8) return {Node::kOther, 0, "the column of the X280 and management cores"};
    if (y == 0) return {Node::kOther, 0, "the row of the PCIe controllers"};
    if (y == 1) return {Node::kOther, 0, "an Ethernet core"};
    if (x > 14) return {Node::kOther, 0, "a disabled Tensix core"};
    return Node::core((y - 2) * kColumns + x - (x < 8 ? 1 : 3));
}

Coordinates coordinates_of(Node node) {
    if (node.kind == Node::kBank) {
        return {abi::noc_x_of_bank(node.index), abi::noc_y_of_bank(node.index)};
    }
    return {abi::noc_x_of_column(node.index % kColumns), abi::noc_y_of_row(node.index / kColumns)};
}

// Two of the chip's fourteen Tensix columns are disabled: here the last of each panel.
Coordinates physical(Node node, uint32_t noc) {
    if (node.kind == Node::kBank) return {node.index / 4 * 9, kRowOfBank[noc][node.index]};
    const uint32_t column = node.index % kColumns;
    return {column + (column < 6 ? 1 : 4), node.index / kColumns + 2};
}

uint32_t hops(Node from, Node to, uint32_t noc) {
    const Coordinates a = physical(from, noc);
    const Coordinates b = physical(to, noc);
    return steps(a.x, b.x, kNocWidth, noc) + steps(a.y, b.y, kNocHeight, noc);
}

std::vector<uint32_t> cores_between(Coordinates start, Coordinates end, uint32_t noc) {
    const auto passes = [noc](uint32_t first, uint32_t last, uint32_t at) {
        constexpr uint32_t kAround = 1 << abi::kCoordinateBits;
        return steps(first, at, kAround, noc) <= steps(first, last, kAround, noc);
    };
    std::vector<uint32_t> cores;
    for (uint32_t core = 0; core < kCores; ++core) {
        const Coordinates at = coordinates_of(Node::core(core));
        if (passes(start.x, end.x, at.x) && passes(start.y, end.y, at.y)) cores.push_back(core);
    }
    return cores;
}

}  // namespace km
