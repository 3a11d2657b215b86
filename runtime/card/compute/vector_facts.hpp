// What the tables of vector operations say of each, apart from its arithmetic.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "card/costs.hpp"
#include "card/format.hpp"
#include "include/komorebi/virtual/vector/abi.h"

namespace km {

struct VectorFacts {
    std::optional<uint32_t> inputs;  // none for a routine
    Cycle instructions;
    std::string_view init, constants, name;

    // Its init leaves a 2 there, which SFPI code may use for a reciprocal of its own.
    constexpr bool sets_first_constant() const {
        return constants == "recip" || constants == "quotient";
    }

    // Its result's format, if its name has one.
    constexpr std::optional<Format> format() const {
        if (name.ends_with("Int") || name.ends_with("ToInt32")) return Format::kInt32;
        if (name.ends_with("ToUint32")) return Format::kUint32;
        if (name.ends_with("ToUint16")) return Format::kUint16;
        if (name.ends_with("ToUint8")) return Format::kUint8;
        return std::nullopt;
    }
};

inline constexpr VectorFacts kVectorFacts[] = {
#define KM_VECTOR_OPERATION(name, inputs, instructions, init, constants, ...) \
    {inputs, cost::instructions, init, constants, #name},
#include "include/komorebi/virtual/vector/operations.h"
#define KM_VECTOR_ROUTINE(name, instructions, init, constants, ...) \
    {std::nullopt, cost::instructions, init, constants, #name},
#include "include/komorebi/virtual/vector/routines.h"
};

constexpr const VectorFacts& facts_of(abi::VectorOp op) {
    return kVectorFacts[static_cast<size_t>(op)];
}

constexpr bool changes_format(abi::VectorOp op) {
    using enum abi::VectorOp;
    return (op >= kFloatToBfloat16 && op <= kDequantise) || op == kRatioOfIntegers;
}

}  // namespace km
