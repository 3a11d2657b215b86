// What the table of vector operations says of each, apart from its arithmetic.
#pragma once

#include <array>
#include <string_view>

#include "card/costs.hpp"
#include "include/komorebi/virtual/compute_abi.h"

namespace km {

struct VectorFacts {
    uint32_t inputs;
    Cycle instructions;
    std::string_view init, constants, name;

    constexpr bool gives_integers() const { return name.ends_with("Int"); }
};

inline constexpr std::array kVectorFacts{
#define KM_VECTOR_OPERATION(name, inputs, instructions, init, constants, ...) \
    VectorFacts{inputs, cost::instructions, init, constants, #name},
#include "include/komorebi/virtual/vector_operations.h"
};

constexpr const VectorFacts& facts_of(abi::VectorOp op) {
    return kVectorFacts[static_cast<size_t>(op)];
}

}  // namespace km
