// What the matrix unit makes of a call.
#pragma once

#include "include/komorebi/virtual/compute_abi.h"

namespace km {

// The init holds the instruction, and the call only replays it. Under an init of another kind
// silicon mostly hangs; here the call then does what its name says.
constexpr abi::Operation as_executed(abi::Operation called, abi::Operation init) {
    const auto is_elementwise = [](abi::MatrixOp op) {
        return op == abi::MatrixOp::kAdd || op == abi::MatrixOp::kSub || op == abi::MatrixOp::kMul;
    };
    if (is_elementwise(called.op) && is_elementwise(init.op)) called.op = init.op;
    return called;
}

constexpr uint32_t transposition_in_dest(abi::Operation operation) {
    return abi::kWithinFaces |
           (operation.op == abi::MatrixOp::kTransposeDest ? abi::kSwapFaces : 0u);
}

}  // namespace km
