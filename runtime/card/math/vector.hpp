// The vector unit: float32 arithmetic on dest registers, without denormals.
#pragma once

#include "card/math/tile.hpp"
#include "include/komorebi/virtual/compute_abi.h"

namespace km::math {

namespace sfpi {
struct Batch;
}  // namespace sfpi

// One call, with all that its result depends on but dest.
struct VectorWork {
    abi::VectorOp op;
    uint32_t flags;                  // abi::VectorFlags
    uint32_t a, b, out;              // dest registers; with one input, `b` is a third scalar
    uint32_t scalar, second_scalar;  // a float32's bits, or an integer
    std::array<uint32_t, 2> given;   // the arguments of its init
    uint32_t turn;                   // how often it has run since they were given
    bool wide_dest;
    const sfpi::Batch* batch = nullptr;  // if it is a kernel's own code
};

// For an operation that works value by value. Any of the registers may be the same.
void apply(const VectorWork& work, const Tile& a, const Tile& b, const Tile& c, Tile& out);

// Whether it takes some of its operands as they are, and discards the others.
bool chooses(abi::VectorOp op);
// Of such an operation: the operand that makes the choice; and for a value of that, the operand
// that is taken, or the same one again if none is.
size_t chooser_of(abi::VectorOp op);
size_t operand_chosen(abi::VectorOp op, uint32_t chooser);

}  // namespace km::math
