// A stretch of SFPI instructions, which the card runs as one routine of the vector unit.
//
// No lane ever reaches the CPU, so the instructions can wait until it does something else. By then
// every use of each result is known, and that decides how a card's compiler would have rounded it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "card/costs.hpp"
#include "card/math/tile.hpp"
#include "include/komorebi/virtual/sfpi/abi.h"

namespace km::math::sfpi {

using abi::Sfpi;
using Handle = uint32_t;
using Lanes = std::array<uint32_t, 32>;

constexpr uint32_t kVectorsInFace = 8, kVectorsInTile = 32;

struct Vector {
    Lanes words{}, tags{};
    uint32_t unset = 0;  // a bit for each lane that nothing has given a value
    bool is_tagged = false;
};

struct Facts {
    uint32_t operands;
    Cycle cycles;
};

constexpr Facts facts_of(Sfpi op) {
    constexpr Facts kRows[] = {
#define KM_SFPI_WORKS(name, operands, cycles, ...) {operands, cycles},
#define KM_SFPI_PICKS(name, operands, cycles, ...) {operands, cycles},
#include "include/komorebi/virtual/sfpi/instructions.h"
        {0, 1},  // a load
        {2, 1},  // a store, of a value under a condition
    };
    return kRows[size_t(op)];
}

struct Instruction {
    Sfpi op;
    abi::Layout layout{};
    uint32_t given = 0;  // of a load or a store: which of the vectors in its CPU's part of dest
    std::array<Handle, 4> operands{};
    uint32_t block = 0;  // a new one begins whenever other lanes are enabled
    uint32_t site = 0;
    bool matters = false;  // to dest or to a constant

    std::span<const Handle> inputs() const { return {operands.data(), facts_of(op).operands}; }
    uint32_t dest() const { return int32_t(given) >> 5; }
    size_t position(size_t lane) const {
        return position_of_lane(given % kVectorsInTile * 2, lane);
    }
};

struct Batch {
    // Null for one from an earlier batch.
    const Instruction* maker_of(Handle handle) const {
        return handle - first < instructions.size() ? &instructions[handle - first] : nullptr;
    }

    // As Tenstorrent's compiler would: it drops what does not matter, and joins instructions.
    void optimise();
    // The rest are for afterwards. The first load of each register that matters.
    std::vector<const Instruction*> first_loads() const;
    // The first instruction after which more values than so many are still needed, or null.
    const Instruction* first_to_hold_more_than(uint32_t registers) const;

    Handle first = 0;  // of its first instruction's result; the others' follow
    std::vector<Instruction> instructions;
    std::map<Handle, Vector> earlier;  // those that the CPU may still have a handle of
};

}  // namespace km::math::sfpi
